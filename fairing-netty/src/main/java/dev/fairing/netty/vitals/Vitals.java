package dev.fairing.netty.vitals;

import com.sun.management.OperatingSystemMXBean;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * The admin page from which {@code fairing load --admin} samples a server. Its counters only grow, so any number of
 * readers can each take their own differences. docs/load.md has the format.
 */
public final class Vitals implements ExchangeListener {
    public static final String PATH = "/fairing-vitals";

    private record Pool(IntSupplier busy, IntSupplier queued, int limit) {}

    private final CompilerThreads compilerThreads = new CompilerThreads();
    private final List<Pool> pools = new CopyOnWriteArrayList<>();
    /** Null until the page is first read, so that a server that nobody watches pays nothing. */
    private volatile @Nullable Latencies latencies;

    private static final class Latencies {
        final Recorder recent = new Recorder(2);
        final Histogram all = new Histogram(2);
    }

    /** Of several pools, the page shows the one with most work. */
    public void addWorkers(IntSupplier busy, IntSupplier queued, int limit) {
        pools.add(new Pool(busy, queued, limit));
    }

    @Override
    public void onFinished(FinishedExchange exchange) {
        if (latencies != null && !exchange.target().endsWith(PATH)) {
            answeredIn(exchange.durationNanos());
        }
    }

    public void answeredIn(long nanos) {
        Latencies watched = latencies;
        if (watched != null) {
            watched.recent.recordValue(Math.max(0, nanos));
        }
    }

    /** The page, as JSON. */
    public synchronized String page() {
        Map<String, Object> page = new LinkedHashMap<>();
        page.put("formatVersion", 1);
        page.put("nanoTime", System.nanoTime());
        addJvm(page);
        compilerThreads.cpuNanos().ifPresent(nanos -> page.put("jitCpuNanos", nanos));
        CpuQuota.of(ProcessHandle.current().pid()).ifPresent(quota -> {
            page.put("cpuQuotaCores", quota.cores());
            page.put("cpuPeriods", quota.periods());
            page.put("cpuThrottledPeriods", quota.throttledPeriods());
        });
        pools.stream()
                .max(Comparator.comparingInt(pool -> pool.busy.getAsInt() + pool.queued.getAsInt()))
                .ifPresent(pool -> {
                    page.put("workersBusy", pool.busy.getAsInt());
                    page.put("workersQueued", pool.queued.getAsInt());
                    page.put("workersLimit", pool.limit);
                });
        LinuxHost.addTo(page);
        page.put("latencyNanos", encodedLatencies());
        return json(page);
    }

    private static void addJvm(Map<String, Object> page) {
        page.put("cores", Runtime.getRuntime().availableProcessors());
        if (ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system) {
            page.put("cpuNanos", system.getProcessCpuTime());
            double load = system.getCpuLoad();
            if (load >= 0) {
                page.put("hostCpu", load);
            }
        }
        page.put(
                "gcPauseMillis",
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                        // These of ZGC and Shenandoah time work that runs beside the application.
                        .filter(collector -> !collector.getName().endsWith("Cycles"))
                        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                        .sum());
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        if (compiler != null && compiler.isCompilationTimeMonitoringSupported()) {
            page.put("jitMillis", compiler.getTotalCompilationTime());
        }
        page.put(
                "heapBytes",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        page.put("heapLimitBytes", Runtime.getRuntime().maxMemory());
    }

    private String encodedLatencies() {
        Latencies watched = Objects.requireNonNullElseGet(latencies, Latencies::new);
        latencies = watched;
        watched.all.add(watched.recent.getIntervalHistogram());
        ByteBuffer bytes = ByteBuffer.allocate(watched.all.getNeededByteBufferCapacity());
        int length = watched.all.encodeIntoCompressedByteBuffer(bytes);
        return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length));
    }

    /** No name or text of the page has a character that JSON escapes. */
    private static String json(Object value) {
        if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .map(field -> json(field.getKey()) + ":" + json(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value instanceof String ? "\"" + value + "\"" : value.toString();
    }
}
