package dev.fairing.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.bench.harness.Call.Reply;
import dev.fairing.bench.harness.Server.Log;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChecksTest {
    private static final Call CALL = Call.get("/a?b", "\"x\":1");

    @Test
    void aRightReplyGivesItsId() {
        assertThat(CALL.idOf(new Reply(200, "application/json;charset=UTF-8", "{\"id\":7,\"x\":1}"), "S"))
                .isEqualTo(7);
    }

    @Test
    void aWrongStatusTypeOrBodyFailsTheRun() {
        for (Reply reply : List.of(
                new Reply(201, "application/json", "{\"id\":7,\"x\":1}"),
                new Reply(200, "text/plain", "{\"id\":7,\"x\":1}"),
                new Reply(200, "application/json", "{\"id\":7,\"x\":2}"),
                new Reply(200, "application/json", ""))) {
            assertThatThrownBy(() -> CALL.idOf(reply, "S")).hasMessageContaining("S answered /a?b");
        }
    }

    @Test
    void theResourceMayRunOnceMoreForEachConnectionThatWrkAbandoned() {
        assertThat(ledger(100, 0).audit(Log.NONE, Map.of()).problems()).hasSize(1);
        assertThat(ledger(101, 0).audit(Log.NONE, Map.of()).problems()).isEmpty();
        assertThat(ledger(105, 0).audit(Log.NONE, Map.of()).problems()).isEmpty();
        assertThat(ledger(106, 0).audit(Log.NONE, Map.of()).problems()).hasSize(1);
    }

    @Test
    void aLosslessLogHasExactlyOneLineForEachRequestRefusedOnesIncluded() {
        assertThat(ledger(103, 0).audit(Log.LOSSLESS, Map.of("/a", 104L)).problems())
                .isEmpty();
        assertThat(ledger(103, 0).audit(Log.LOSSLESS, Map.of("/a", 103L)).problems())
                .containsExactly("/a: 103 log lines for 104 requests");
        assertThat(ledger(103, 0).audit(Log.LOSSLESS, Map.of("/a", 105L)).problems())
                .hasSize(1);
        assertThat(ledger(103, 0)
                        .audit(Log.LOSSLESS, Map.of("/a", 104L, "/other", 1L))
                        .problems())
                .hasSize(1);
    }

    @Test
    void aPeerMayDropLinesButNotHaveItsLogOff() {
        assertThat(ledger(103, 0).audit(Log.MAY_DROP, Map.of("/a", 60L)))
                .isEqualTo(new Ledger.Audit(104, 60, 0, List.of()));
        assertThat(ledger(103, 0).audit(Log.MAY_DROP, Map.of()).problems()).hasSize(1);
    }

    @Test
    void oneErrorStatusFailsTheRun() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Report report = new Report(new PrintStream(out, true, StandardCharsets.UTF_8), List.of());
        report.audit(Catalog.NETTY, Mode.PINNED, ledger(101, 1).audit(Log.NONE, Map.of()));
        assertThat(report.finish()).isFalse();
        assertThat(out.toString(StandardCharsets.UTF_8))
                .contains("FAILED: Bare Netty, pinned, /a: 1 replies of 400 or more");
    }

    /** One refusal, 100 replies to wrk on 4 connections, and a last probe that reads the given count. */
    private static Ledger ledger(long resourceCount, long badStatuses) {
        Ledger ledger = new Ledger();
        ledger.uncounted("/a");
        ledger.loaded("/a", new WrkResult(100, 1, 0, 0, badStatuses, 0), 4);
        ledger.answered("/a", resourceCount);
        return ledger;
    }
}
