package dev.fairing.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.report.Summary;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Runs;
import dev.fairing.load.run.Search;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RateSearchTest {
    private final List<Search.Trial> heard = new ArrayList<>();

    private Run find(double start, double limit, boolean byBacklog) {
        return RateSearch.find(
                new Pace(start, 0, 10, 10, 64, 1),
                pace -> Runs.edited(run -> {
                    run.withObjectProperty("pace").put("rate", pace.rate());
                    run.put("achievedRate", 5_000);
                    if (pace.rate() > limit && byBacklog) {
                        run.put("backlog", 1_000);
                    } else if (pace.rate() > limit) {
                        run.withArrayProperty("missed").add("too slow");
                    }
                }),
                heard::add);
    }

    @Test
    void itEndsWithinFivePercentBelowAnyLimitFromAnyStart() {
        SplittableRandom random = new SplittableRandom(3);
        for (int i = 0; i < 60; i++) {
            double limit = Math.pow(10, random.nextDouble(0.5, 6));
            Run run = find(i % 3 == 0 ? 0 : Math.pow(10, random.nextDouble(0, 6)), limit, i % 2 == 0);
            assertThat(run.search().maxRate())
                    .isBetween(limit / 1.05, limit)
                    .isEqualTo(run.pace().rate());
            assertThat(run.search().trials()).hasSizeLessThan(26).isEqualTo(heard);
            heard.clear();
        }
    }

    @Test
    void anInterruptedSearchClaimsOnlyALowerBoundAndIsSavedAsSuch(@TempDir Path folder) {
        Run run = RateSearch.find(
                new Pace(100, 0, 10, 10, 64, 1),
                pace -> Runs.edited(each -> {
                    each.withObjectProperty("pace").put("rate", pace.rate());
                    each.put("interrupted", pace.rate() > 200);
                }),
                heard::add);
        RunFiles.write(run, folder.resolve("run.json"));
        assertThat(Summary.of(RunFiles.read(folder.resolve("run.json"))))
                .contains("The search was interrupted", "is at least 200/s");
    }

    @Test
    void aFinishedSearchIsSavedWithTheFieldsOfTheFirstRelease(@TempDir Path folder) {
        Run run = find(100, 300, false);
        RunFiles.write(run, folder.resolve("run.json"));
        assertThat(RunFiles.toTree(run).get("search").fieldNames())
                .toIterable()
                .containsExactly("maxRate", "trials", "limit");
        assertThat(RunFiles.read(folder.resolve("run.json"))).isEqualTo(run);
    }

    @Test
    void itSaysSoIfNoRatePasses() {
        Run run = find(100, 0, false);
        assertThat(run.search().maxRate()).isZero();
        assertThat(run.missed()).isNotEmpty();
    }
}
