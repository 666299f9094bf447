package dev.fairing.load.probe;

import dev.fairing.load.run.Gauge;
import dev.fairing.netty.vitals.CompilerThreads;
import dev.fairing.netty.vitals.CpuQuota;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;

/** A server on this machine, with the processes that it has started. */
public final class ProcessProbe implements Probe {
    /** HotSpot's names. The serial collector runs on the VM thread. */
    private static final Pattern COLLECTOR =
            Pattern.compile("GC Thread|G1 |VM Thread|[XZ]Worker|[XZ]Driver|Shenandoah");

    /** Listing a thousand threads takes a while, so it is put off until it has cost a fiftieth of the time. */
    private static final int REST_FACTOR = 50;

    private final OperatingSystem system = new SystemInfo().getOperatingSystem();
    private final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    private final Rates processRates = new Rates();
    private final Rates threadRates = new Rates();
    private final ProcessHandle root;
    private final int coreLimit;
    /** The last survey's gauges, which stand until the next. */
    private final Map<Gauge, Double> surveyed = new EnumMap<>(Gauge.class);

    private List<OSProcess> family = List.of();
    private long nextSurvey = System.nanoTime();

    public ProcessProbe(long pid) {
        root = ProcessHandle.of(pid)
                .orElseThrow(() -> new ToolException(
                        "There is no process " + pid + " on this machine. Give --pid that of the server."));
        int allowed = processes().stream()
                .findFirst()
                .map(process -> Long.bitCount(process.getAffinityMask()))
                .orElse(0);
        // The mask cannot hold more cores than it has bits.
        coreLimit = allowed > 0 && allowed < Long.SIZE
                ? allowed
                : new SystemInfo().getHardware().getProcessor().getLogicalProcessorCount();
        survey((gauge, value) -> {});
    }

    /** Leaves this tool out, which the server's own tests may have started. */
    private List<OSProcess> processes() {
        return Stream.concat(
                        Stream.of(root), root.descendants().filter(child -> !child.equals(ProcessHandle.current())))
                .map(process -> system.getProcess((int) process.pid()))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void read(Readings into) {
        if (!root.isAlive()) {
            throw new ToolException("Process " + root.pid() + " has ended");
        }
        if (System.nanoTime() - nextSurvey >= 0) {
            long before = clock.getCurrentThreadCpuTime();
            long start = System.nanoTime();
            survey(surveyed::put);
            nextSurvey = start + REST_FACTOR * (clock.getCurrentThreadCpuTime() - before);
        }
        surveyed.forEach(into::put);
        List<OSProcess> alive =
                family.stream().filter(OSProcess::updateAttributes).toList();
        processRates.nextTurn(System.nanoTime());
        into.put(
                Gauge.SERVER_CORES,
                Rates.sum(alive.stream()
                                .mapToDouble(each -> processRates.perSecond(
                                        "p" + each.getProcessID(), each.getUserTime() + each.getKernelTime())))
                        / 1e3);
        into.put(
                Gauge.SERVER_KERNEL_CORES,
                Rates.sum(alive.stream()
                                .mapToDouble(each ->
                                        processRates.perSecond("k" + each.getProcessID(), each.getKernelTime())))
                        / 1e3);
        into.put(Gauge.SERVER_CORE_LIMIT, coreLimit);
        CpuQuota.of(root.pid()).ifPresent(quota -> {
            into.put(Gauge.SERVER_QUOTA_CORES, quota.cores());
            into.put(
                    Gauge.SERVER_THROTTLED,
                    processRates.perSecond("throttled", quota.throttledPeriods())
                            / processRates.perSecond("periods", quota.periods()));
        });
        into.put(
                Gauge.SERVER_RESIDENT_BYTES,
                alive.stream()
                        .mapToDouble(each -> (double) each.getResidentMemory())
                        .sum());
    }

    /** Reads the threads too, however long that takes. */
    public void readFully(Readings into) {
        nextSurvey = System.nanoTime();
        read(into);
    }

    private record ThreadUse(String name, double cores, double withoutCore) {}

    /** Linux counts how long each thread has waited for a core. NaN where it does not. */
    private double withoutCore(int pid, int thread) {
        try {
            String[] counters = Files.readString(Path.of("/proc/" + pid + "/task/" + thread + "/schedstat"))
                    .split(" ", -1);
            return counters[0].equals("0")
                    ? Double.NaN
                    : threadRates.perSecond("waits " + thread, Long.parseLong(counters[1])) / 1e9;
        } catch (IOException notKnown) {
            return Double.NaN;
        }
    }

    private void survey(Readings into) {
        family = processes();
        threadRates.nextTurn(System.nanoTime());
        List<ThreadUse> threads = family.stream()
                .flatMap(process -> process.getThreadDetails().stream())
                .map(thread -> new ThreadUse(
                        thread.getName(),
                        threadRates.perSecond(
                                        thread.getOwningProcessId() + " " + thread.getThreadId(),
                                        thread.getUserTime() + thread.getKernelTime())
                                / 1e3,
                        withoutCore(thread.getOwningProcessId(), thread.getThreadId())))
                .toList();
        into.put(
                Gauge.SERVER_THREADS_WITHOUT_CORE,
                Rates.sum(threads.stream()
                        .filter(thread ->
                                !CompilerThreads.NAMES.matcher(thread.name).lookingAt())
                        .mapToDouble(ThreadUse::withoutCore)));
        into.put(
                Gauge.SERVER_GC_CORES,
                Rates.sum(coresOf(threads, name -> COLLECTOR.matcher(name).lookingAt())));
        into.put(
                Gauge.SERVER_JIT_CORES,
                Rates.sum(coresOf(
                        threads, name -> CompilerThreads.NAMES.matcher(name).lookingAt())));
        into.put(
                Gauge.SERVER_BUSIEST_THREAD,
                Rates.most(coresOf(
                        threads, name -> !CompilerThreads.NAMES.matcher(name).lookingAt())));
    }

    private static DoubleStream coresOf(List<ThreadUse> threads, Predicate<String> named) {
        return threads.stream().filter(thread -> named.test(thread.name)).mapToDouble(ThreadUse::cores);
    }
}
