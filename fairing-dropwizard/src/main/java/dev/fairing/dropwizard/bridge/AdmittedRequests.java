package dev.fairing.dropwizard.bridge;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;

/**
 * Takes bridged requests past Jetty's {@link GracefulHandler}. Their connector drains them itself, and one that it has
 * admitted may enter Jetty after a shutdown has begun, where that handler would answer 503.
 */
public final class AdmittedRequests extends Handler.Wrapper implements HandlerSurvey.Passable {
    private final GracefulHandler graceful;

    private AdmittedRequests(GracefulHandler graceful) {
        super(graceful);
        this.graceful = graceful;
    }

    /** For a server that is about to start. */
    public static void install(Server server) {
        if (server.getHandler() instanceof GracefulHandler graceful) {
            server.setHandler(new AdmittedRequests(graceful));
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Handler next = request.getConnectionMetaData().getConnection() instanceof BridgeConnection
                ? graceful.getHandler()
                : graceful;
        return next.handle(request, response, callback);
    }
}
