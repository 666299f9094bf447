package dev.fairing.load;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.probe.AdminProbe;
import dev.fairing.load.probe.GeneratorProbe;
import dev.fairing.load.probe.HostProbe;
import dev.fairing.load.probe.Probe;
import dev.fairing.load.probe.ProcessProbe;
import dev.fairing.load.probe.Sampler;
import dev.fairing.load.profile.FlightRecording;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Profile;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.Sample;
import dev.fairing.load.verdict.Caveats;
import dev.fairing.load.verdict.Diagnosis;
import dev.fairing.load.verdict.Evidence;
import dev.fairing.load.verdict.Expectations;
import dev.fairing.reports.ToolException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Makes whole runs against one server: it loads, samples and profiles, and then draws the verdict. */
public final class Runner {
    /**
     * What to watch beside the requests.
     *
     * @param pid a server on this machine
     * @param admin the admin port of a Fairing server
     * @param linkBits a cap on the network, or NaN
     */
    public record Watch(@Nullable Long pid, @Nullable URI admin, boolean profile, double linkBits) {}

    private final String url;
    private final Protocol protocol;
    private final Watch watch;
    private final Expectations expectations;
    private final CompletableFuture<?> interrupt;
    private final List<Probe> probes = new ArrayList<>();

    /** @param interrupt ends a run early, which is still reported */
    public Runner(
            String url, Protocol protocol, Watch watch, Expectations expectations, CompletableFuture<?> interrupt) {
        this.url = url;
        this.protocol = protocol;
        this.watch = watch;
        this.expectations = expectations;
        this.interrupt = interrupt;
        if (watch.pid != null) {
            probes.add(new ProcessProbe(watch.pid));
        }
        if (watch.admin != null) {
            probes.add(new AdminProbe(watch.admin));
        }
        probes.add(new HostProbe(protocol.addresses().get(0)));
    }

    public Protocol protocol() {
        return protocol;
    }

    public Run run(Pace pace, Generator.Observer observer) {
        double mostSeconds = pace.warmUpSeconds() + pace.durationSeconds() + 2 * pace.timeoutSeconds() + 60;
        try (FlightRecording recording =
                        watch.profile ? new FlightRecording(requireNonNull(watch.pid), mostSeconds) : null;
                Generator generator = new Generator(protocol, pace);
                Sampler sampler =
                        new Sampler(Stream.concat(Stream.of(new GeneratorProbe(generator.threadIds())), probes.stream())
                                .toList())) {
            // Otherwise the first collections of the run would each copy all that start-up has left.
            System.gc();
            Measurement measured = generator.run(sampling(sampler, observer), interrupt);
            List<Sample> samples = sampler.finish(measured.interrupted());
            List<String> missed = expectations.missedBy(measured);
            Evidence evidence =
                    new Evidence(pace, measured, samples, watch.linkBits, sameHost(), expectations.tooSlow(measured));
            List<String> warnings = new ArrayList<>(Caveats.of(evidence));
            sampler.problem().ifPresent(warnings::add);
            if (protocol.addresses().size() > 1 && !sameHost() && watch.admin != null) {
                warnings.add(
                        "The load was spread over " + protocol.addresses().size()
                                + " addresses, but --admin samples one server. If they are several, the CPU a request is too low.");
            }
            if (watch.profile && Sample.mean(samples, Gauge.SERVER_JIT_CORES) >= 0.2) {
                warnings.add(
                        "Starting JFR makes a JVM compile its code again, which skews a profile. Give a --warmup of 30s or more.");
            }
            Profile profile = null;
            try {
                profile = recording == null ? null : profile(recording, measured, samples);
            } catch (ToolException e) {
                warnings.add(e.getMessage());
            }
            return new Run(
                    Run.FORMAT_VERSION,
                    url,
                    protocol.name(),
                    pace,
                    measured,
                    samples,
                    Diagnosis.of(evidence),
                    warnings,
                    missed,
                    profile,
                    null);
        }
    }

    private static Profile profile(FlightRecording recording, Measurement measured, List<Sample> samples) {
        Instant start = Instant.parse(measured.startedAt());
        double kernel = Sample.mean(samples, Gauge.SERVER_KERNEL_CORES) / Sample.mean(samples, Gauge.SERVER_CORES);
        return recording.finish(
                start,
                start.plusMillis(Math.round(measured.elapsedSeconds() * 1e3)),
                Double.isFinite(kernel) ? kernel : 0);
    }

    private boolean sameHost() {
        InetAddress server = protocol.addresses().get(0).getAddress();
        try {
            return watch.pid != null || server.isLoopbackAddress() || NetworkInterface.getByInetAddress(server) != null;
        } catch (SocketException e) {
            return false;
        }
    }

    private static Generator.Observer sampling(Sampler sampler, Generator.Observer observer) {
        return new Generator.Observer() {
            @Override
            public void starting(long windowStart, long windowEnd) {
                sampler.start(windowStart, windowEnd);
                observer.starting(windowStart, windowEnd);
            }

            @Override
            public void second(Measurement.Second second, Histogram latency) {
                observer.second(second, latency);
            }
        };
    }
}
