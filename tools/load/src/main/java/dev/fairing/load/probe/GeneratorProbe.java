package dev.fairing.load.probe;

import dev.fairing.load.run.Gauge;
import dev.fairing.netty.vitals.CompilerThreads;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;

/** The CPU of the threads that send, and of the whole tool. */
public final class GeneratorProbe implements Probe {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Rates rates = new Rates();
    private final CompilerThreads compilerThreads = new CompilerThreads();
    private final List<Long> loops;

    public GeneratorProbe(List<Long> loopThreadIds) {
        this.loops = loopThreadIds;
    }

    @Override
    public void read(Readings into) {
        rates.nextTurn(System.nanoTime());
        into.put(
                Gauge.GENERATOR_BUSY,
                Rates.most(loops.stream()
                                .mapToDouble(id -> rates.perSecond("loop " + id, threads.getThreadCpuTime(id))))
                        / 1e9);
        compilerThreads
                .cpuNanos()
                .ifPresentOrElse(
                        nanos -> into.put(Gauge.GENERATOR_JIT_CORES, rates.perSecond("jit", nanos) / 1e9),
                        () -> readCompileTime(into));
        ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .ifPresent(cpu -> into.put(Gauge.GENERATOR_CORES, rates.perSecond("all", cpu.toNanos()) / 1e9));
    }

    /** It includes the compiler's waits for a core, and is all that a system other than Linux offers. */
    private void readCompileTime(Readings into) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        if (compiler != null) {
            into.put(Gauge.GENERATOR_JIT_CORES, rates.perSecond("jit", compiler.getTotalCompilationTime()) / 1e3);
        }
    }
}
