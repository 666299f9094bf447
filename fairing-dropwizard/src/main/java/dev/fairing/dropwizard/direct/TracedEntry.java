package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.servlet.DirectAccess;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/**
 * The first of the server's handlers while OpenTelemetry's agent is present. That agent begins a span in {@link
 * Server#handle}, so direct requests call that method too. This takes them from there straight to the servlet context.
 */
public final class TracedEntry extends Handler.Wrapper implements HandlerSurvey.Passable {
    private TracedEntry(Handler next) {
        super(next);
    }

    /** For a server that is about to start. */
    public static void install(Server server) {
        if (!(server.getHandler() instanceof TracedEntry)) {
            server.setHandler(new TracedEntry(server.getHandler()));
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        return request.getAttribute(DirectAccess.ATTRIBUTE) instanceof DirectCall direct
                ? direct.handleInContext(request, response, callback)
                : super.handle(request, response, callback);
    }
}
