package dev.fairing.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;

class WrkResultTest {
    @Test
    void readsAnyFiguresAfterWrksOwnSummary() {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            long[] n = random.longs(6, 0, 1L << 40).toArray();
            String output = "Running 2s test\nRequests/sec: 9.5\nresult %s %s %s %s %s %s\n"
                    .formatted(n[0], n[1], n[2], n[3], n[4], n[5]);
            assertThat(WrkResult.parse(output)).isEqualTo(new WrkResult(n[0], n[1], n[2], n[3], n[4], n[5]));
        }
    }

    @Test
    void quotesWrkWhenItGivesNoResult() {
        assertThatThrownBy(() -> WrkResult.parse("unable to connect\nresult 1 2 3\n"))
                .hasMessageContaining("unable to connect");
    }

    @Test
    void theRateUsesTheTimeThatWrkReallyRan() {
        assertThat(new WrkResult(21_000, 2_100_000, 0, 0, 0, 0).rate()).isEqualTo(10_000);
    }
}
