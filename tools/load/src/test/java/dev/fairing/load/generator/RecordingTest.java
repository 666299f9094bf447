package dev.fairing.load.generator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fairing.load.generator.Tally.Outcome;
import dev.fairing.load.run.Measurement;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordingTest {
    private final Recording recording = new Recording(Instant.EPOCH);
    private final Tally tally = new Tally();

    @Test
    void samplesPastTheFirstMillionCount() {
        for (int i = 0; i < 1_500_000; i++) {
            boolean error = i >= 1_499_000;
            tally.ended(
                    error ? Outcome.ERROR : Outcome.OK,
                    error ? "status 500" : null,
                    MILLISECONDS.toNanos(i < 1_000_000 ? 1 : 100),
                    1);
        }
        recording.add(tally, 1);
        Measurement run = recording.finish(1_500_000, 0, 1, false, List.of());
        assertThat(run.latencyMillis().count()).isEqualTo(1_500_000);
        assertThat(run.latencyMillis().mean()).isCloseTo(34, within(0.1));
        assertThat(run.latencyMillis().p99()).isCloseTo(100, within(0.1));
        assertThat(run.failures().error()).isEqualTo(1_000);
        assertThat(run.achievedRate()).isEqualTo(1_499_000);
    }

    @Test
    void aLatencyAboveTheHistogramsRangeIsNotClipped() {
        tally.ended(Outcome.OK, null, TimeUnit.HOURS.toNanos(2), 1);
        recording.add(tally, 1);
        assertThat(recording.finish(1, 0, 1, false, List.of()).latencyMillis().max())
                .isCloseTo(7_200_000, within(7_200.0));
    }

    @Test
    void theIntegralIsTheSumOfEachSecondsP99() {
        for (int second = 1; second <= 3; second++) {
            Tally each = new Tally();
            each.ended(Outcome.OK, null, 1_000, 900);
            each.ended(Outcome.OK, null, MILLISECONDS.toNanos(10L * second), 100);
            recording.add(each, second);
        }
        assertThat(recording.finish(3000, 0, 3, false, List.of()).p99IntegralMillis())
                .isCloseTo(60, within(0.1));
    }

    @Test
    void namesThatAServerInventsAreBoundedAndStillCounted() {
        IntStream.range(0, 10_000).forEach(i -> tally.codings.add(i + "x".repeat(1000), 1));
        assertThat(tally.codings.toMap()).hasSize(65).containsEntry("other", 10_000L - 64);
    }

    @Test
    void lanesTogetherHoldEachRequestOfTheWindowOnce() {
        SplittableRandom random = new SplittableRandom(5);
        for (int i = 0; i < 5_000; i++) {
            long start = random.nextLong();
            int rate = 1 + random.nextInt(i % 2 == 0 ? 100 : 10_000_000);
            int seconds = 1 + random.nextInt(86_400);
            int lanes = 1 + random.nextInt(8);
            long end = start + SECONDS.toNanos(seconds);
            long requests = 0;
            for (int lane = 0; lane < lanes; lane++) {
                Schedule schedule = new Schedule(start, rate, lane, lanes);
                assertThat(schedule.firstFrom(start)).isZero();
                requests += schedule.firstFrom(end);
            }
            assertThat(requests).as("%s/s for %s s", rate, seconds).isEqualTo((long) rate * seconds);
        }
    }
}
