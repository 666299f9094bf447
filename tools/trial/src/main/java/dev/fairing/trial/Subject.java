package dev.fairing.trial;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.http.HttpProtocol;
import dev.fairing.load.probe.GeneratorProbe;
import dev.fairing.load.probe.ProcessProbe;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Mix;
import dev.fairing.requests.client.Client;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Puts load on one copy, a slice at a time. */
final class Subject {
    /** New connections are slower at first. */
    private static final double SETTLE_SECONDS = 0.2;

    final Copy copy;

    private final Client client;
    private final Mix mix;
    private final Protocol whole;
    private final Pace pace;
    private final CompletableFuture<?> interrupt;
    private final ProcessProbe probe;

    /** @param pace gives the connections, the threads and the timeout */
    Subject(Copy copy, Client client, Mix mix, Pace pace, CompletableFuture<?> interrupt) {
        this.copy = copy;
        this.client = client;
        this.mix = mix;
        this.whole = new HttpProtocol(client, mix, 0);
        this.pace = pace;
        this.interrupt = interrupt;
        this.probe = new ProcessProbe(copy.running().pid());
    }

    /** @param rate 0 for flat out */
    Slice load(double rate, double seconds) {
        return load(whole, rate, seconds);
    }

    /** Sends only the requests of one name, flat out. */
    Slice loadAlone(String name, double seconds) {
        return load(new HttpProtocol(client, mix.toMix(entry -> entry.name().equals(name)), 0), 0, seconds);
    }

    private Slice load(Protocol protocol, double rate, double seconds) {
        try (Generator generator = new Generator(
                protocol,
                new Pace(rate, SETTLE_SECONDS, seconds, pace.timeoutSeconds(), pace.connections(), pace.threads()))) {
            GeneratorProbe own = new GeneratorProbe(generator.threadIds());
            CompletableFuture<Duration> before = new CompletableFuture<>();
            Measurement measured = generator.run(
                    new Generator.Observer() {
                        @Override
                        public void starting(long windowStart, long windowEnd) {
                            own.read((gauge, value) -> {});
                            for (long left; (left = windowStart - System.nanoTime()) > 0; ) {
                                LockSupport.parkNanos(left);
                            }
                            before.complete(cpu());
                        }
                    },
                    interrupt);
            double cpuSeconds = (double) cpu().minus(before.join()).toNanos() / 1e9;
            Map<Gauge, Double> gauges = new EnumMap<>(Gauge.class);
            own.read(gauges::put);
            return new Slice(measured, cpuSeconds, gauges.getOrDefault(Gauge.GENERATOR_BUSY, 0.0));
        }
    }

    private Duration cpu() {
        return copy.running()
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new ToolException("Cannot read the CPU time of the " + copy.name + " copy."));
    }

    /** The copy's gauges since the last call. */
    Map<Gauge, Double> gauges() {
        Map<Gauge, Double> gauges = new EnumMap<>(Gauge.class);
        probe.readFully(gauges::put);
        return gauges;
    }

    /** Asks for a new login, as a trial can outlast a token. */
    Subject loggedInAgain() {
        return mix.values().login() == null ? this : new Subject(copy, client.use(mix.values()), mix, pace, interrupt);
    }
}
