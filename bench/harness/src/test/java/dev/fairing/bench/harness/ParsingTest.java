package dev.fairing.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsingTest {
    @Test
    void logLinesAreCountedByPathAcrossFilesAndOtherOutputIsNot(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("output.log"), "INFO GET /a (Resource)\n" + line("/a?x=1") + "\n" + line("/b"));
        Files.writeString(folder.resolve("access.log.1"), line("/a"));
        assertThat(LogLines.countByPath(folder)).isEqualTo(Map.of("/a", 2L, "/b", 1L));
    }

    @Test
    void aLogLineCutOffBeforeItsStatusIsNoLine() {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String path = "/" + Long.toString(random.nextLong(), 36);
            String line = line(random.nextBoolean() ? path : path + "?q=/x");
            assertThat(LogLines.path(line)).isEqualTo(path);
            assertThat(LogLines.path(line.substring(0, random.nextInt(line.indexOf("\" 200") + 2))))
                    .isNull();
        }
    }

    @Test
    void aJsonLogLineCountsOnlyIfItIsWhole() {
        String line = "{\"timestamp\":1,\"uri\":\"/a\",\"status\":200}";

        assertThat(LogLines.path(line)).isEqualTo("/a");
        assertThat(LogLines.path(line.substring(0, line.length() - 1))).isNull();
    }

    @Test
    void aListOfCoresMayMixRangesAndSingles() {
        assertThat(Proc.cores("0-2,5,8-9")).containsExactly(0, 1, 2, 5, 8, 9);
    }

    @Test
    void onlyCompilerThreadsCountAsCompiling() {
        String rest = " S 1 2 3 0 -1 4194368 50 0 0 0 120 7 999 999 20 0 30 0";
        assertThat(Proc.compilerMillis("77 (C2 CompilerThre)" + rest)).isEqualTo(1270);
        assertThat(Proc.compilerMillis("78 (a (worker) 1)" + rest)).isZero();
    }

    @Test
    void memoryIsReadByItsExactName(@TempDir Path folder) throws IOException {
        Path status = Files.writeString(folder.resolve("status"), "VmRSSx:\t1 kB\n\nVmRSS:\t    2560 kB\n");
        assertThat(Proc.megabytes(status, "VmRSS")).isEqualTo(2.5);
    }

    private static String line(String target) {
        return "127.0.0.1 - - [01/Jan/2026:00:00:00 +0000] \"GET " + target + " HTTP/1.1\" 200 32 \"-\" \"who?\" 0";
    }

    @Test
    void abLeavesOutTheStatusesWhenAllAreGood() {
        String output = """
                Time taken for tests:   2.000 seconds
                Complete requests:      5000
                Failed requests:        1
                Keep-Alive requests:    4999
                  98%      9
                  99%     12
                """;
        assertThat(AbResult.parse(output)).isEqualTo(new AbResult(5000, 2, 4999, 0, 1, 12));
        assertThat(AbResult.parse(output + "Non-2xx responses:      7\n").badStatuses())
                .isEqualTo(7);
    }
}
