package dev.fairing.dropwizard.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.fairing.dropwizard.direct.Progress.Next;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void aRequestIsOverWhenItsLastPartyHasFinished() {
        Progress usual = new Progress();
        assertThat(List.of(usual.complete(), usual.returned(), usual.reported()))
                .containsExactly(Next.NOTHING, Next.HANDLED, Next.OVER);

        Progress slowFilter = new Progress();
        slowFilter.replying();
        assertThat(List.of(slowFilter.reported(), slowFilter.complete(), slowFilter.returned()))
                .containsExactly(Next.NOTHING, Next.NOTHING, Next.HANDLED_AND_OVER);
    }

    @Test
    void aRequestThatEndsBeforeItsReplyIsCutOff() {
        Progress cut = new Progress();

        assertThat(List.of(cut.reported(), cut.complete(), cut.returned(), cut.complete()))
                .containsExactly(Next.CUT_OFF, Next.NOTHING, Next.HANDLED_AFTER_CUT, Next.NOTHING);
    }

    @Test
    void racingPartiesHandleAndEndEachRequestExactlyOnce() {
        List<Progress> requests = Stream.generate(Progress::new).limit(200_000).toList();
        CyclicBarrier together = new CyclicBarrier(3);
        List<CompletableFuture<List<Next>>> parties = Stream.<Function<Progress, Next>>of(
                        Progress::returned, Progress::complete, Progress::reported)
                .map(party -> CompletableFuture.supplyAsync(
                        () -> inStep(requests, party, together), task -> new Thread(task).start()))
                .toList();

        for (int i = 0; i < requests.size(); i++) {
            Set<Next> told = EnumSet.noneOf(Next.class);
            for (CompletableFuture<List<Next>> party : parties) {
                Next next = party.join().get(i);
                assertThat(next == Next.NOTHING || told.add(next)).isTrue();
            }
            assertThat(told)
                    .isIn(
                            Set.of(Next.HANDLED, Next.OVER),
                            Set.of(Next.HANDLED_AND_OVER),
                            Set.of(Next.CUT_OFF, Next.HANDLED_AFTER_CUT));
        }
    }

    private static List<Next> inStep(List<Progress> requests, Function<Progress, Next> party, CyclicBarrier together) {
        List<Next> told = new ArrayList<>();
        for (Progress request : requests) {
            if (told.size() % 1000 == 0) {
                assertThatCode(together::await).doesNotThrowAnyException();
            }
            told.add(party.apply(request));
        }
        return told;
    }
}
