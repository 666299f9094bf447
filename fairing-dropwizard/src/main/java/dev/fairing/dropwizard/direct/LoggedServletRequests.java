package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import io.dropwizard.request.logging.LogbackAccessRequestLogAwareHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;

/**
 * Takes the place of the handler that Dropwizard puts into the context to show the servlet request to the request log.
 * That handler fails on any request but Jetty's own, and a direct request does not need it.
 */
public final class LoggedServletRequests extends LogbackAccessRequestLogAwareHandler implements HandlerSurvey.Passable {
    private LoggedServletRequests() {}

    public static void install(Server server) {
        server.addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle event) {
                for (Handler.Singleton parent : server.getDescendants(Handler.Singleton.class)) {
                    if (parent.getHandler() instanceof LogbackAccessRequestLogAwareHandler stock
                            && stock.getClass() == LogbackAccessRequestLogAwareHandler.class) {
                        LoggedServletRequests own = new LoggedServletRequests();
                        own.setHandler(stock.getHandler());
                        parent.setHandler(own);
                    }
                }
            }
        });
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        return Request.unWrap(request) instanceof DirectRequest
                ? getHandler().handle(request, response, callback)
                : super.handle(request, response, callback);
    }
}
