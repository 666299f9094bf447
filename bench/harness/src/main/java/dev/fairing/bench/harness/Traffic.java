package dev.fairing.bench.harness;

import dev.fairing.bench.resources.Setup;
import java.io.IOException;
import java.util.List;

/** A way to send one request again and again. */
interface Traffic {
    int CONNECTIONS = 64;

    /** Each connection sends its next request as soon as it has a reply. */
    Traffic FLAT_OUT = (server, call, seconds, run) -> run.wrk()
            .start(server, call, CONNECTIONS, 0, seconds, run.machine().wrkCores(run.mode()))
            .await();

    /** The same over TLS, on fewer connections, since each round begins with a handshake for each. */
    Traffic FLAT_OUT_TLS = (server, call, seconds, run) -> run.wrk()
            .start(
                    server,
                    tlsUrl(server, call),
                    call,
                    CONNECTIONS / 4,
                    0,
                    seconds,
                    run.machine().wrkCores(run.mode()))
            .await();

    /** Each request has a connection of its own, with a full handshake, since ab resumes no session. */
    Traffic HANDSHAKES = (server, call, seconds, run) -> {
        int connections = 4;
        AbResult counted = AbResult.parse(Children.run(
                List.of(
                        "taskset",
                        "-c",
                        run.machine().wrkCores(run.mode()),
                        "ab",
                        "-q",
                        "-l",
                        "-c",
                        Integer.toString(connections),
                        "-t",
                        Integer.toString(seconds),
                        tlsUrl(server, call)),
                1));
        WrkResult result = new WrkResult(
                counted.requests(),
                (long) (counted.seconds() * 1e6),
                0,
                1000 * counted.p99Millis(),
                counted.badStatuses(),
                counted.failed());
        server.ledger().loaded(call.path(), result, connections);
        return result;
    };

    /** Flat out, where every so many requests have a new URL, which no cache can answer. */
    static Traffic withNewUrls(int every) {
        return (server, call, seconds, run) -> run.wrk()
                .startWithNewUrls(
                        server, call, every, CONNECTIONS, seconds, run.machine().wrkCores(run.mode()))
                .await();
    }

    /** Also enters the requests in the server's ledger. */
    WrkResult send(RunningServer server, Call call, int seconds, Run run) throws IOException, InterruptedException;

    /** A server with TLS has it on the second of the two ports that the harness gives it. */
    private static String tlsUrl(RunningServer server, Call call) {
        return "https://" + Setup.HOST + ":" + server.adminPort() + call.target();
    }
}
