package dev.fairing.netty.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestLifeTest {
    private static RequestLife held() {
        RequestLife life = new RequestLife();
        life.expectTask();
        life.hold();
        return life;
    }

    @Test
    void aRequestIsOverWithTheLastOfItsPartsAndStaysOver() {
        RequestLife life = held();
        assertThat(List.of(life.replyOut(), life.taskReturned(), life.release()))
                .containsExactly(false, false, true);
        life.hold();
        assertThat(List.of(life.release(), life.cutOff(), life.wasCutOff())).containsOnly(false);
    }

    @Test
    void aRequestThatIsCutOffWaitsOnlyForItsReplyAndDoesNotBegin() {
        RequestLife life = held();
        assertThat(List.of(life.cutOff(), life.begin(), life.hasBegun(), life.replyOut(), life.release()))
                .containsExactly(false, false, false, true, false);
    }

    @Test
    void racingThreadsEndEachRequestExactlyOnce() {
        List<RequestLife> requests =
                Stream.generate(RequestLifeTest::held).limit(200_000).toList();
        AtomicIntegerArray ends = new AtomicIntegerArray(requests.size());
        List<Predicate<RequestLife>> parties =
                List.of(RequestLife::replyOut, RequestLife::taskReturned, RequestLife::release, RequestLife::cutOff);
        Phaser together = new Phaser(parties.size());
        parties.stream()
                .map(party -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < requests.size(); i++) {
                                if (i % 1000 == 0) {
                                    together.arriveAndAwaitAdvance();
                                }
                                ends.addAndGet(i, party.test(requests.get(i)) ? 1 : 0);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(IntStream.range(0, ends.length()).map(ends::get).distinct()).containsExactly(1);
    }
}
