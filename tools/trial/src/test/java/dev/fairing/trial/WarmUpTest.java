package dev.fairing.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    private static boolean isFlat(double compilerCores, double... costs) {
        WarmUp warmUp = new WarmUp();
        DoubleStream.of(costs).forEach(cost -> warmUp.add(cost, compilerCores));
        return warmUp.isFlat();
    }

    @Test
    void aCopyIsWarmOnlyWhenItsCostHasStoppedFallingAndItsCompilerIsIdle() {
        assertThat(isFlat(0, 90, 50, 49, 51, 49)).isTrue();
        assertThat(isFlat(Double.NaN, 50, 49, 51, 49)).isTrue();
        assertThat(isFlat(0, 90, 70, 60, 50)).isFalse();
        assertThat(isFlat(0.6, 50, 50, 50, 50)).isFalse();
        assertThat(isFlat(0, 50, 50)).isFalse();
    }
}
