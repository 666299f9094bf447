package dev.fairing.netty.vitals;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * The CPU that this JVM's JIT compiler has used, on Linux. The JVM reports only how long its compilations took, which
 * includes the time in which they waited for a core. One thread at a time may use it.
 */
public final class CompilerThreads {
    /** HotSpot's names, of which Linux keeps 15 characters. */
    public static final Pattern NAMES = Pattern.compile("C[12] CompilerThre|JVMCI");

    private static final Path THREADS = Path.of("/proc/self/task");
    /** Linux reports CPU time in hundredths of a second, whatever its timer does. */
    private static final long TICK_NANOS = 10_000_000;
    /** In a thread's stat file, the user time is this many words after the name. The kernel time follows it. */
    private static final int USER_TICKS = 11;

    private static final long NO_COMPILER = -1;

    /** By thread, so that the sum does not fall when the JVM ends an idle compiler thread. */
    private Map<String, Long> ticks = Map.of();

    private long total;

    /** A counter that only grows. */
    public OptionalLong cpuNanos() {
        Map<String, Long> current = new HashMap<>();
        for (String thread : KernelFiles.namesIn(THREADS)) {
            long before = ticks.getOrDefault(thread, 0L);
            long now = before == NO_COMPILER ? NO_COMPILER : ticksOf(thread);
            total += Math.max(0, now - before);
            current.put(thread, now);
        }
        ticks = current;
        return current.isEmpty() ? OptionalLong.empty() : OptionalLong.of(total * TICK_NANOS);
    }

    private static long ticksOf(String thread) {
        String stat = KernelFiles.text(THREADS.resolve(thread).resolve("stat"));
        if (!NAMES.matcher(stat).find()) {
            return NO_COMPILER;
        }
        List<String> words = List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1));
        return KernelFiles.number(words, USER_TICKS) + KernelFiles.number(words, USER_TICKS + 1);
    }
}
