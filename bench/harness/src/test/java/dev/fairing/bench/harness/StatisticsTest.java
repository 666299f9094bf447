package dev.fairing.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void theMedianIsTheMiddleFigureOrTheMeanOfTheMiddleTwo() {
        assertThat(Spread.of(DoubleStream.of(4))).isEqualTo(new Spread(4, 4, 4));
        assertThat(Spread.of(DoubleStream.of(9, 1, 2))).isEqualTo(new Spread(2, 1, 9));
        assertThat(Spread.of(DoubleStream.of(9, 1, 2, 4))).isEqualTo(new Spread(3, 1, 9));
    }

    @Test
    void aRatioIsTheMedianOfEachRoundsRatioAndNotTheRatioOfMedians() {
        Ratio ratio = Ratio.cpu(Catalog.GREETING, Catalog.JETTY, Catalog.FAIRING);
        assertThat(ratio.over(List.of(round(20), round(30), round(80)), List.of(round(10), round(30), round(20))))
                .isEqualTo(new Spread(2, 1, 4));
    }

    @Test
    void cpuIsSharedAmongTheRequestsOfBothRoutes() {
        assertThat(new Round(requests(900), requests(100), Duration.ofMillis(15)).cpuMicrosPerRequest())
                .isEqualTo(15);
    }

    @Test
    void aVerdictTellsTheLeastFromTheAim() {
        Ratio.Target target = new Ratio.Target(7, OptionalDouble.of(10));
        assertThat(DoubleStream.of(6.99, 7, 10).mapToObj(target::verdict))
                .containsExactly("MISSED", "reached", "aim reached");
    }

    @Test
    void aRisingRateIsNoPlateau() {
        assertThat(reached(0, 100, 110, 120, 130)).isFalse();
    }

    @Test
    void aFlatRateIsNoPlateauWhileTheCompilerWorks() {
        assertThat(reached(300, 100, 100, 100, 100)).isFalse();
    }

    @Test
    void aPlateauNeedsAFullWindowAndSurvivesADip() {
        assertThat(reached(10, 100, 100)).isFalse();
        assertThat(reached(10, 50, 100, 70, 102)).isTrue();
    }

    private static boolean reached(long compilerMillis, double... rates) {
        Plateau plateau = new Plateau(2);
        DoubleStream.of(rates).forEach(rate -> plateau.add(rate, compilerMillis));
        return plateau.reached();
    }

    private static Round round(int cpuMicrosPerRequest) {
        return new Round(requests(1000), null, Duration.ofMillis(cpuMicrosPerRequest));
    }

    private static WrkResult requests(long count) {
        return new WrkResult(count, 1_000_000, 0, 0, 0, 0);
    }
}
