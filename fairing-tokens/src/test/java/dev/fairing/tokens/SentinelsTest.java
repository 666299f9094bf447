package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.reduce;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.Redis;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sentinels of which the first in the list is of no use. */
@Tag("slow")
class SentinelsTest extends WithRedis {
    private static TokenServiceBuilder through(Redis first, Redis second) {
        return on(0).redis("redis-sentinel://127.0.0.1:" + first.port() + ",127.0.0.1:" + second.port() + "#main");
    }

    @Test
    void theNextIsAskedWhenOneDoesNotKnowTheMaster() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis ignorant = keep(Redis.sentinel(folder, master, 9));
        ignorant.call("SENTINEL REMOVE main");
        Redis knowing = keep(Redis.sentinel(folder, master, 9));
        TokenService tokens = withTen(through(ignorant, knowing).waitForReplicas(1));

        // The two change parts, and the master changes too.
        knowing.call("SENTINEL REMOVE main");
        assertThatThrownBy(through(ignorant, knowing)::start)
                .hasMessage(
                        "No Sentinel names the master. 127.0.0.1:%s: it knows no master named main; 127.0.0.1:%s: it knows no master named main",
                        ignorant.port(), knowing.port());
        replica.call("REPLICAOF NO ONE");
        master.call("REPLICAOF 127.0.0.1 " + replica.port());
        ignorant.call("SENTINEL MONITOR main 127.0.0.1 " + replica.port() + " 9");
        expect(tokens, reduce("k").withId("a"), GRANTED, 9);
    }

    @Test
    void theNextIsAskedWhenOneNamesAMasterThatIsGone() throws IOException {
        Redis gone = redis();
        Redis outOfDate = keep(Redis.sentinel(folder, gone, 9));
        gone.close();
        expect(withTen(through(outOfDate, keep(Redis.sentinel(folder, redis(), 9)))), reduce("k"), GRANTED, 9);
    }
}
