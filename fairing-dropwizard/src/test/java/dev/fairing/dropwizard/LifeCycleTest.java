package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.dropwizard.Play.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Performs seeded {@link Play}s on stock Dropwizard, with the bundle and on the connector, and compares the whole life of
 * each request. A round ends with a stop. {@code -Dlife.minutes} draws further rounds for that long, from {@code -Dlife.seed}.
 */
class LifeCycleTest {
    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void aRequestLivesAndEndsAsOnStock(@TempDir Path folder) throws Exception {
        long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(Long.getLong("life.minutes", 0));
        long seed = Long.getLong("life.seed", 1);
        List<Long> failed = new ArrayList<>();
        do {
            try {
                round(seed, Files.createDirectory(folder.resolve("round" + seed)));
                System.out.println("Round " + seed + " passed");
            } catch (AssertionError | RuntimeException e) {
                // A long run goes on, and shows each failure as it comes.
                e.printStackTrace();
                failed.add(seed);
            }
            seed++;
        } while (System.nanoTime() - end < 0);
        assertThat(failed).as("the seeds that failed").isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHORT_CUT", "BRIDGED", "IN_FILTER"})
    void theBodyTheNextRequestAndAStopAllWaitForWorkAfterTheReply(Play.Stage stage, @TempDir Path folder)
            throws Exception {
        Play play =
                new Play(stage, List.of(Step.REPLY, Step.WORK, Step.READ_ALL), 300_000, false, 2, Play.Client.WAITS);

        compare("fixed", List.of(play.with(Play.Client.PIPELINES), play), folder);
    }

    private static void round(long seed, Path folder) throws Exception {
        Random random = new Random(seed);
        List<Play> plays = new ArrayList<>(
                Stream.generate(() -> Play.draw(random)).limit(Effort.of(400)).toList());
        // During a stop Jetty ends a body by closing, so that a reply that fails looks whole to its client.
        plays.add(Stream.generate(() -> Play.draw(random))
                .filter(play -> !play.steps().contains(Step.FAIL))
                .findFirst()
                .orElseThrow()
                .with(Play.Client.WAITS));
        compare("seed " + seed, plays, folder);
    }

    /** The service stops during the last play. */
    private static void compare(String name, List<Play> plays, Path folder) throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<String> stock = outcomes(Way.STOCK, plays, folder);
        SoftAssertions all = new SoftAssertions();
        for (Way way : List.of(Way.BUNDLE, Way.CONNECTOR)) {
            List<String> outcomes = outcomes(way, plays, folder);
            for (int i = 0; i < plays.size(); i++) {
                all.assertThat(outcomes.get(i))
                        .as("%s, %s, %s", name, way, plays.get(i))
                        .isEqualTo(stock.get(i));
            }
        }
        all.assertAll();
        await("the end of Fairing's threads")
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread ->
                                !before.contains(thread) && thread.getName().startsWith("dw-fairing")));
    }

    private static List<String> outcomes(Way way, List<Play> plays, Path folder) throws Exception {
        List<List<String>> seen = new ArrayList<>();
        Map<Integer, List<String>> logged;
        try (Theatre theatre = new Theatre(way, folder)) {
            for (Play play : plays) {
                try {
                    // Jersey never completes a suspended request whose client has vanished, so stock has no answer.
                    boolean skipped = way == Way.STOCK && play.client() == Play.Client.RESETS;
                    seen.add(skipped ? List.of() : theatre.perform(play, seen.size(), seen.size() == plays.size() - 1));
                } catch (Exception | AssertionError e) {
                    throw new AssertionError(way + ", " + play, e);
                }
            }
            logged = theatre.logged();
        }
        // Which write first notices a reset is a matter of timing. Such a request must end, with one line.
        return IntStream.range(0, plays.size())
                .mapToObj(i -> plays.get(i).client() == Play.Client.RESETS
                        ? "log lines: "
                                + (way == Way.STOCK
                                        ? 1
                                        : logged.getOrDefault(i, List.of()).size())
                        : seen.get(i) + ", logged " + logged.get(i))
                .toList();
    }
}
