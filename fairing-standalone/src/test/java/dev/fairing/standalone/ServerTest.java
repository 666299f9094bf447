package dev.fairing.standalone;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;

/** Starts a real server for a test, and talks to it over a socket. */
public abstract class ServerTest {
    protected static final String JSON = "Content-Type: application/json";
    protected static final String FORM = "Content-Type: application/x-www-form-urlencoded";

    protected final ServerBuilder builder = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .shutdownGracePeriod(Duration.ZERO);
    protected FairingServer server;

    protected void serve(Object... components) {
        Arrays.stream(components).forEach(builder::register);
        server = builder.start();
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    protected RawReply call(String methodAndTarget, String body, String... headers) {
        return RawClient.call(server.port(), methodAndTarget, body, headers);
    }

    /** The status and the body. */
    protected String get(String target, String... headers) {
        return call("GET " + target, null, headers).summary();
    }

    protected String post(String target, String body, String... headers) {
        return call("POST " + target, body, headers).summary();
    }

    protected RawReply admin(String path) {
        return RawClient.call(server.adminPort(), "GET " + path, null);
    }
}
