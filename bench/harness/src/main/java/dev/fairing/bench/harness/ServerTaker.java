package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.fairing.bench.resources.Setup;
import dev.fairing.load.address.Endpoint;
import dev.fairing.load.address.Url;
import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.mix.Request;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.tokens.TokenProtocol;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Takes through a server, by the generator of bin/fairing load. In this process it stays warm from turn to turn. */
record ServerTaker(RunningServer server, String count) implements Taker {
    private static final int CONNECTIONS = 8;

    ServerTaker {
        await().atMost(Duration.ofMinutes(2))
                .ignoreException(java.net.ConnectException.class)
                .until(() -> {
                    server.requireAlive();
                    new Socket(InetAddress.getLoopbackAddress(), server.client().port()).close();
                    return true;
                });
    }

    @Override
    public String title() {
        return server.server().title();
    }

    @Override
    public long pid() {
        return server.pid();
    }

    @Override
    public Turn take(int inFlight, int seconds) {
        String key = server.server().name();
        boolean http = key.equals(Catalog.TOKENS_SPRING.name());
        int connections = http ? inFlight : Math.min(CONNECTIONS, inFlight);
        Protocol protocol = http
                ? HttpProtocol.of(
                        Url.parse(server.client().url("/")),
                        new Request(
                                "POST",
                                "/reduce",
                                List.of(Map.entry("Content-Type", "application/json")),
                                ("{\"key\":\"" + key + "\"}").getBytes(UTF_8)),
                        0)
                : new TokenProtocol(
                        Url.parse(
                                "tokens://" + Setup.HOST + ":" + server.client().port() + "/" + key),
                        Endpoint.Trust.JDK,
                        new TokenProtocol.Options(
                                "reduce", inFlight / connections, key.equals(Catalog.TOKENS.name()), ""));
        try (Generator generator = new Generator(protocol, new Pace(0, 0, seconds, 60, connections, 1))) {
            Measurement measured = generator.run(new Generator.Observer() {}, new CompletableFuture<>());
            if (measured.failed() > 0) {
                throw new BenchFailure(title() + " failed takes: " + measured.causes());
            }
            return new Turn(
                    measured.ok(),
                    measured.elapsedSeconds(),
                    1e3 * measured.latencyMillis().p50());
        }
    }

    @Override
    public void close() {
        ProcessHandle.of(pid()).ifPresent(process -> {
            process.destroy();
            process.onExit().join();
        });
    }
}
