package dev.fairing.dropwizard.direct;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void theSecondOfTheTwoEventsFinishesARequestOnce() {
        Progress usual = new Progress();
        assertThat(List.of(usual.complete(), usual.complete(), usual.returned(), usual.complete()))
                .containsExactly(false, false, true, false);
        Progress suspended = new Progress();
        assertThat(List.of(suspended.returned(), suspended.claimLog(), suspended.complete(), suspended.claimLog()))
                .containsExactly(false, true, true, false);
    }
}
