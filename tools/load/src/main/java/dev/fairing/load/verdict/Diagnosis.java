package dev.fairing.load.verdict;

import static dev.fairing.load.verdict.Evidence.FULL;
import static dev.fairing.reports.Figures.bitRate;
import static dev.fairing.reports.Figures.bytes;
import static dev.fairing.reports.Figures.counts;
import static dev.fairing.reports.Figures.millis;
import static dev.fairing.reports.Figures.percent;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Verdict;
import dev.fairing.load.run.Verdict.Kind;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the bottleneck. The rules are tried in order, causes before their symptoms: a cold JIT or a collector also fills
 * the CPU, and anything that is full makes requests wait. docs/load.md lists them.
 */
public final class Diagnosis {
    private final Evidence run;
    private final Measurement measured;

    private Diagnosis(Evidence run) {
        this.run = run;
        this.measured = run.measured();
    }

    public static Verdict of(Evidence run) {
        Diagnosis rules = new Diagnosis(run);
        return Stream.<Supplier<@Nullable Verdict>>of(
                        rules::nothingToGoOn,
                        rules::network,
                        rules::collector,
                        rules::cold,
                        rules::quota,
                        rules::serverCpu,
                        rules::generator,
                        rules::crowdedHost,
                        rules::waiting)
                .map(Supplier::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(rules::nothingFound);
    }

    private static Verdict verdict(Kind kind, String sentence, String evidence, String advice) {
        return new Verdict(
                kind,
                sentence,
                evidence.substring(0, 1).toUpperCase(Locale.ROOT) + evidence.substring(1) + ".",
                advice);
    }

    private @Nullable Verdict nothingToGoOn() {
        if (measured.scheduled() == 0 || run.samples().isEmpty()) {
            return verdict(
                    Kind.CANNOT_TELL,
                    "Cannot tell, as the run was too short.",
                    "it ended before a request was measured and a sample taken",
                    "Run for longer.");
        }
        boolean unrelated = measured.failed() - run.overloadFailures() > measured.scheduled() / 2;
        boolean unreachable = measured.causes().entrySet().stream()
                        .filter(cause -> cause.getKey().startsWith("cannot connect"))
                        .mapToLong(Map.Entry::getValue)
                        .sum()
                > measured.scheduled() / 20;
        return !unrelated && !unreachable && measured.ok() > 0
                ? null
                : verdict(
                        Kind.CANNOT_TELL,
                        "Cannot tell, as too many requests failed.",
                        percent(measured.failedShare()) + " failed: " + counts(measured.causes(), 3),
                        "Mend the request or the server first. A failure may cost far less than a real reply.");
    }

    private record Link(String name, double used, double capacity) {}

    private @Nullable Verdict network() {
        double local = DoubleStream.of(run.wireBits(), run.mean(Gauge.HOST_NETWORK_BITS))
                .filter(Double::isFinite)
                .max()
                .orElseThrow();
        double remote = run.sameHost() ? Double.NaN : run.mean(Gauge.SERVER_HOST_NETWORK_BITS);
        return Stream.of(
                        new Link("the stated link", local, run.linkBits()),
                        new Link("this machine's interface", local, run.mean(Gauge.HOST_LINK_BITS)),
                        new Link("the server's interface", remote, run.mean(Gauge.SERVER_HOST_LINK_BITS)))
                .filter(link -> link.used >= FULL * link.capacity)
                .findFirst()
                .map(link -> verdict(
                        Kind.NETWORK,
                        "The network is the bottleneck.",
                        "traffic was " + bitRate(link.used) + ", " + percent(link.used / link.capacity) + " of the "
                                + bitRate(link.capacity) + " of " + link.name + ", with bodies of "
                                + bytes(run.bodyBytesEach()) + " a reply",
                        (run.uncompressed()
                                        ? "Compress the replies, which came uncompressed, or make them smaller."
                                        : "Send fewer bytes, or use a faster link.")
                                + " A faster framework will not help."))
                .orElse(null);
    }

    private @Nullable Verdict collector() {
        double paused = run.mean(Gauge.SERVER_GC_PAUSED);
        double cores = run.mean(Gauge.SERVER_GC_CORES);
        if (!(paused >= 0.2) && !(cores >= 0.25 && cores >= run.mean(Gauge.SERVER_CORES) / 3)) {
            return null;
        }
        String heap = run.mean(Gauge.SERVER_HEAP_BYTES) > 0
                ? ", and the heap held " + bytes(run.mean(Gauge.SERVER_HEAP_BYTES)) + " of "
                        + bytes(run.mean(Gauge.SERVER_HEAP_LIMIT_BYTES))
                : "";
        return verdict(
                Kind.GARBAGE_COLLECTION,
                "Garbage collection is the bottleneck.",
                (paused >= 0.2
                                ? "the server was paused for " + percent(paused) + " of the time"
                                : "collector threads took " + percent(Math.min(1, cores / run.mean(Gauge.SERVER_CORES)))
                                        + " of the server's CPU")
                        + heap,
                "Raise -Xmx, keep less alive, or allocate less for each request.");
    }

    private @Nullable Verdict cold() {
        double compiling = run.mean(Gauge.SERVER_JIT_CORES);
        String evidence = compiling >= 0.2 && !waitsWhateverItsCode()
                ? "its JIT compiler was at work for " + percent(Math.min(1, compiling)) + " of the run"
                : run.slowedByOwnCompiler() ? null : Trend.improvement(run);
        return evidence == null
                ? null
                : verdict(
                        Kind.NOT_WARMED_UP,
                        "The server was not warmed up.",
                        evidence,
                        "Run again, or give a longer --warmup. A JVM on few cores can need a minute or more.");
    }

    /** Whether the server waits, and runs so little code that compiling it would not help. */
    private boolean waitsWhateverItsCode() {
        return waiting() != null && run.servingCores() < 0.25 && !(run.serverCpuShare() >= FULL);
    }

    private boolean workersFull() {
        return run.mean(Gauge.WORKERS_BUSY) >= FULL * run.mean(Gauge.WORKERS_LIMIT);
    }

    private @Nullable Verdict quota() {
        boolean full = run.serverCpuShare() >= FULL || (run.limited() && run.mean(Gauge.SERVER_THROTTLED) >= 0.5);
        return run.underQuota() && full
                ? verdict(
                        Kind.SERVER_CPU,
                        "The server's CPU quota is the bottleneck.",
                        run.serverCpu() + (run.mean(Gauge.SERVER_THROTTLED) > 0 ? ", and " + run.throttling() : ""),
                        "Raise the container's CPU limit, or do less for each request.")
                : null;
    }

    /** Whether the machine that both share was full, and this one of them took most of it. */
    private boolean ledFullHost(Gauge cores, Gauge rival) {
        return run.sameHost()
                && run.mean(Gauge.HOST_CPU) >= 0.9
                && run.mean(cores) >= run.mean(rival)
                && run.mean(cores) + run.mean(rival) >= 0.7 * run.mean(Gauge.HOST_CORE_LIMIT);
    }

    private @Nullable Verdict serverCpu() {
        double thread = run.mean(Gauge.SERVER_BUSIEST_THREAD);
        String evidence;
        if (run.serverCpuShare() >= FULL) {
            evidence = run.serverCpu();
        } else if (thread >= FULL) {
            evidence = "one of its threads was busy " + percent(Math.min(1, thread)) + " of the time, and "
                    + run.serverCpu();
        } else if (ledFullHost(Gauge.SERVER_CORES, Gauge.GENERATOR_CORES)) {
            evidence = run.serverCpu() + ", and the generator most of the rest";
        } else {
            return null;
        }
        double millisEach = 1e3 * run.mean(Gauge.SERVER_CORES) / measured.achievedRate();
        return verdict(
                Kind.SERVER_CPU,
                "The server's CPU is the bottleneck.",
                evidence + ", or " + millis(millisEach) + " of CPU for each success",
                "Do less for each request, or add cores. For a local JVM, --profile shows which layer spends it.");
    }

    private @Nullable Verdict generator() {
        double busy = run.mean(Gauge.GENERATOR_BUSY);
        String evidence;
        if (busy >= FULL) {
            evidence = "its busiest thread was on a CPU " + percent(Math.min(1, busy)) + " of the time";
        } else if (run.limited() && run.slowedByOwnCompiler()) {
            evidence = "it was still compiling its own code, which a longer --warmup would finish";
        } else if (ledFullHost(Gauge.GENERATOR_CORES, Gauge.SERVER_CORES)) {
            evidence = "it took more of a full machine than the server did";
        } else if (run.lagged(run.missedObjective() ? 1 : 50)) {
            evidence = "its own send lag was " + millis(measured.sendLagMillis().p99()) + " at p99, of a latency of "
                    + millis(measured.latencyMillis().p99());
        } else {
            return null;
        }
        return verdict(
                Kind.GENERATOR,
                "The load generator is the bottleneck, so these figures understate the server.",
                evidence + (run.serverSampled() ? ", and " + run.serverCpu() : ""),
                "Give it more --threads, or an idle machine of its own.");
    }

    private @Nullable Verdict crowdedHost() {
        double cpu = run.mean(run.sameHost() ? Gauge.HOST_CPU : Gauge.SERVER_HOST_CPU);
        // Workers that only lacked a core would still be running for more than a twentieth of their time.
        boolean blocked = (workersFull() && run.servingCores() < run.mean(Gauge.WORKERS_BUSY) / 20)
                || run.mean(Gauge.SERVER_THREADS_WITHOUT_CORE) < 0.5;
        return run.limited() && cpu >= 0.95 && run.serverSampled() && !blocked
                ? verdict(
                        Kind.CANNOT_TELL,
                        "Cannot tell, as other programs filled the server's machine.",
                        "its CPU was " + percent(cpu) + " busy, and " + run.serverCpu(),
                        "Stop them and run again. If one is the server's database, that is the bottleneck.")
                : null;
    }

    private @Nullable Verdict waiting() {
        double service = measured.serviceMillis().mean();
        if (workersFull()) {
            return verdict(
                    Kind.WAITING,
                    "The server's workers are all waiting, on a downstream service, a lock or a disk.",
                    run.overview() + disk(),
                    "Find what they wait for in a thread dump. If that can take more load, allow more workers.");
        }
        boolean delayIsElsewhere = run.mean(Gauge.SERVER_P50_MILLIS)
                        < measured.serviceMillis().p50() / 4
                && run.mean(Gauge.SERVER_P99_MILLIS) < measured.serviceMillis().p99() / 4;
        double cpuMillisEach = 1e3 * run.mean(Gauge.SERVER_CORES) / measured.achievedRate();
        if (!run.limited()
                || !(run.serverCpuShare() < 0.6)
                || service < Math.max(2, 2 * cpuMillisEach)
                || delayIsElsewhere) {
            return null;
        }
        return verdict(
                Kind.WAITING,
                "The server is waiting, for workers or on a downstream service.",
                "a request took " + millis(service) + " on average, and " + millis(cpuMillisEach) + " of CPU; "
                        + run.overview() + disk(),
                "Find what it waits for in a thread dump. If more --connections raise the rate, only they were short. If the network may have a cap, state it with --link.");
    }

    private String disk() {
        double busy = run.mean(run.sameHost() ? Gauge.HOST_DISK : Gauge.SERVER_HOST_DISK);
        return busy >= 0.5 ? "; a disk was busy " + percent(Math.min(1, busy)) + " of the time" : "";
    }

    private Verdict nothingFound() {
        if (!run.limited()) {
            return verdict(
                    Kind.NOTHING_SATURATED,
                    run.serverSampled()
                            ? "Nothing is saturated at this rate."
                            : "Nothing is saturated as far as the client can see.",
                    "the server kept up; " + run.overview(),
                    "Raise --rate, or use --find-max."
                            + (run.serverSampled() ? "" : " --pid or --admin shows how much room the server has."));
        }
        if (!run.serverSampled()) {
            return verdict(
                    Kind.CANNOT_TELL,
                    "Cannot tell what limits the server, as it was not sampled.",
                    "a request took " + millis(measured.serviceMillis().mean()) + " on average; " + run.overview(),
                    "Give --pid for a local server, or --admin for a Fairing server. If the network has a cap, state it with --link.");
        }
        String inside = run.mean(Gauge.SERVER_P50_MILLIS) >= 0
                ? "the median request took " + millis(measured.serviceMillis().p50()) + ", and "
                        + millis(run.mean(Gauge.SERVER_P50_MILLIS)) + " inside the server; "
                : "";
        return verdict(
                Kind.CANNOT_TELL,
                "Cannot tell, as nothing that was sampled is full.",
                inside + run.overview(),
                "Try more --connections. If the network has a cap, state it with --link.");
    }
}
