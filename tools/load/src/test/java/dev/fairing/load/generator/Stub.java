package dev.fairing.load.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Url;
import dev.fairing.testkit.ScriptedServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A scripted server, and load on it. */
public final class Stub extends ScriptedServer {
    public Stub(Script script) throws IOException {
        super(script);
    }

    public Url url() {
        return Url.parse(address());
    }

    public Measurement load(Pace pace) {
        return load(pace, "GET", new Generator.Observer() {}, new CompletableFuture<>());
    }

    public Measurement load(Pace pace, String method, Generator.Observer observer, CompletableFuture<?> interrupt) {
        Request request = new Request(method, "/", List.of(), new byte[0]);
        return load(HttpProtocol.of(url(), request, 0), pace, observer, interrupt);
    }

    /** Every run of every test must account for each request once. */
    public static Measurement load(
            Protocol protocol, Pace pace, Generator.Observer observer, CompletableFuture<?> interrupt) {
        try (Generator generator = new Generator(protocol, pace)) {
            Measurement run = generator.run(observer, interrupt);
            Measurement.Failures failures = run.failures();
            assertThat(run.ok() + failures.error() + failures.timeout() + failures.unfinished() + failures.unsent())
                    .isEqualTo(run.scheduled())
                    .isEqualTo(run.ok() + run.failed())
                    .isEqualTo(run.latencyMillis().count())
                    .isEqualTo(run.seconds().stream()
                            .mapToLong(second -> second.ok() + second.failed())
                            .sum());
            assertThat(run.achievedRate() * run.elapsedSeconds()).isCloseTo((double) run.ok(), within(1e-3));
            return run;
        }
    }
}
