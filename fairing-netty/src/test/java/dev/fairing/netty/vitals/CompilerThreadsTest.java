package dev.fairing.netty.vitals;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class CompilerThreadsTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void theCompilersCpuIsPartOfTheProcesssAndNeverFalls() {
        CompilerThreads threads = new CompilerThreads();
        long first = threads.cpuNanos().orElseThrow();
        assertThat(first).isPositive();
        assertThat(threads.cpuNanos().orElseThrow())
                .isBetween(
                        first,
                        ProcessHandle.current()
                                .info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .toNanos());
    }
}
