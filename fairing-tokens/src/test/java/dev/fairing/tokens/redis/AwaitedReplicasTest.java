package dev.fairing.tokens.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class AwaitedReplicasTest {
    private final AwaitedReplicas awaited = new AwaitedReplicas();

    private int at(int second, String run, OptionalInt eligible, String... replicas) {
        awaited.update(
                MasterState.of("run_id:" + run + "\r\n" + String.join("\r\n", replicas), ""),
                eligible,
                SECONDS.toNanos(second));
        return awaited.count();
    }

    private static String replica(String state, int lag) {
        return "slave0:ip=127.0.0.1,port=1,state=" + state + ",offset=1,lag=" + lag;
    }

    @Test
    void withNobodyToAskASilentReplicaCountsForHalfAMinute() {
        OptionalInt nobody = OptionalInt.empty();
        assertThat(at(0, "a", nobody, replica("wait_bgsave", 0))).isZero();
        assertThat(at(100, "a", nobody, replica("online", 1))).isOne();
        assertThat(at(110, "a", nobody, replica("online", 10))).isOne();
        assertThat(at(129, "a", nobody)).isOne();
        assertThat(at(130, "a", nobody)).isZero();
    }

    @Test
    void oneThatCouldBePromotedCountsHoweverLongItIsSilent() {
        assertThat(at(0, "a", OptionalInt.of(2), replica("online", 0), replica("online", 9)))
                .isEqualTo(2);
        assertThat(at(900, "a", OptionalInt.of(2))).isEqualTo(2);
        assertThat(at(901, "a", OptionalInt.of(1))).isOne();
    }

    @Test
    void aNewMasterBehindTheSameAddressBeginsWithItsOwnReplicas() {
        assertThat(at(0, "a", OptionalInt.empty(), replica("online", 0))).isOne();
        assertThat(at(1, "b", OptionalInt.empty())).isZero();
    }
}
