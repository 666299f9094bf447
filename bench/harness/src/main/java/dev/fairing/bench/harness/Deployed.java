package dev.fairing.bench.harness;

import dev.fairing.bench.resources.Deployment;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.io.IOException;
import java.util.List;

/** A load on servers that must first show that their login, CORS and request ids are really on. */
record Deployed(Load load) implements Work {
    @Override
    public Call firstCall() {
        return load.firstCall();
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        for (RunningServer server : servers) {
            RawReply refused = RawClient.call(
                    server.client().port(), "GET " + load.call().target(), null, "Origin: " + Deployment.ORIGIN);
            server.ledger().uncounted(load.call().path());
            if (refused.status() != 401
                    || !Deployment.ORIGIN.equals(refused.header("Access-Control-Allow-Origin"))
                    || refused.header("X-Request-Id") == null) {
                throw server.failure("answered a request without a token with " + refused.statusLine()
                        + refused.headers() + ", not with 401, CORS and an id");
            }
        }
        load.measure(chosen, servers, run);
    }
}
