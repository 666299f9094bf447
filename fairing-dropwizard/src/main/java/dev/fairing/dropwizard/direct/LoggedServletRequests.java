package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import io.dropwizard.request.logging.LogbackAccessRequestLogAwareHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/**
 * Takes direct requests past the handler that Dropwizard puts into the context to show the servlet request to the request
 * log. That handler fails on any request but Jetty's own, and a direct request does not need it.
 */
public final class LoggedServletRequests extends Handler.Wrapper implements HandlerSurvey.Passable {
    private final Handler.Singleton stock;

    private LoggedServletRequests(Handler.Singleton stock) {
        this.stock = stock;
    }

    /** For a server that is about to start. */
    public static void install(Server server) {
        for (Handler.Singleton parent : server.getDescendants(Handler.Singleton.class)) {
            if (parent.getHandler() instanceof LogbackAccessRequestLogAwareHandler stock
                    && stock.getClass() == LogbackAccessRequestLogAwareHandler.class) {
                parent.insertHandler(new LoggedServletRequests(stock));
            }
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Handler next = Request.unWrap(request) instanceof DirectRequest ? stock.getHandler() : stock;
        return next.handle(request, response, callback);
    }
}
