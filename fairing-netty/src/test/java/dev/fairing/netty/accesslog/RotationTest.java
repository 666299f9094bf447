package dev.fairing.netty.accesslog;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotationTest {
    @TempDir
    Path folder;

    private Instant now = Instant.parse("2025-03-01T12:00:00Z");

    @Test
    void eachLineGoesIntoItsDaysFileAcrossMidnightAndAnIdleDay() throws IOException {
        try (AccessLog log = AccessLog.open(options())) {
            log(log, "2025-03-01T23:59:59.999Z", "/a");
            log(log, "2025-03-02T00:00:00Z", "/b");
            log(log, "2025-03-04T08:00:00Z", "/c");
        }
        assertThat(files())
                .containsOnly(
                        entry("access-2025-03-01.log", "/a"),
                        entry("access-2025-03-02.log", "/b"),
                        entry("access.log", "/c"));
    }

    @Test
    void aDayFollowsTheZoneThroughASummerTimeChange() throws IOException {
        try (AccessLog log = AccessLog.open(options().timeZone(ZoneId.of("Europe/Paris")))) {
            log(log, "2025-10-25T22:00:00Z", "/first");
            log(log, "2025-10-26T22:59:59Z", "/25th-hour");
            log(log, "2025-10-26T23:00:00Z", "/next");
        }
        assertThat(files())
                .containsOnly(entry("access-2025-10-26.log", "/first /25th-hour"), entry("access.log", "/next"));
    }

    @Test
    void aClockSetBackOverMidnightOverwritesNothing() throws IOException {
        try (AccessLog log = AccessLog.open(options())) {
            log(log, "2025-03-01T23:59:00Z", "/a");
            log(log, "2025-03-02T00:01:00Z", "/b");
            log(log, "2025-03-01T23:58:00Z", "/c");
            log(log, "2025-03-02T00:00:00Z", "/d");
        }
        assertThat(files())
                .containsOnly(
                        entry("access-2025-03-01.log", "/a"), entry("access-2025-03-02.log", "/b"),
                        entry("access-2025-03-01.1.log", "/c"), entry("access.log", "/d"));
    }

    @Test
    void aRestartAppendsOnTheSameDayAndLaterArchivesUnderTheOldDayBesideATakenName() throws IOException {
        Files.writeString(folder.resolve("access-2025-03-01.log"), "/older\n");
        run(options(), "2025-03-01T10:00:00Z", "/a");
        run(options(), "2025-03-01T11:00:00Z", "/b");
        run(options(), "2025-03-05T11:00:00Z", "/c");
        assertThat(files())
                .containsOnly(
                        entry("access-2025-03-01.log", "/older"),
                        entry("access-2025-03-01.1.log", "/a /b"),
                        entry("access.log", "/c"));
    }

    @Test
    void aFileIsCutBetweenLinesAndOnlyALoneLineExceedsTheSize() throws IOException {
        run(options().maxFileSize(8), "2025-03-01T10:00:00Z", "/a", "/b", "/c", "/far-too-long", "/d");
        assertThat(files())
                .containsOnly(
                        entry("access-2025-03-01.log", "/a /b"), entry("access-2025-03-01.1.log", "/c"),
                        entry("access-2025-03-01.2.log", "/far-too-long"), entry("access.log", "/d"));
    }

    @Test
    void retentionKeepsTheNewestArchivesAndAllThatIsNotOurs() throws IOException {
        List<String> others = List.of(
                "access-2020-01-01.log.gz", "access-admin-2020-01-01.log", "access-notes.log", "app-2020-01-01.log");
        for (String other : others) {
            Files.writeString(folder.resolve(other), "kept");
        }
        Path lookalike = Files.createDirectory(folder.resolve("access-2020-01-02.log"));
        String[] paths = "/0 /1 /2 /3 /4 /5 /6 /7 /8 /9 /10 /11".split(" ", -1);

        run(options().maxFileSize(1).archivedFileCount(2), "2025-03-01T10:00:00Z", paths);

        assertThat(lookalike).isDirectory();
        assertThat(files())
                .hasSize(others.size() + 3)
                .containsKeys(others.toArray(String[]::new))
                .contains(entry("access-2025-03-01.9.log", "/9"), entry("access-2025-03-01.10.log", "/10"));
    }

    @Test
    void aWeekOfArchivesIsKeptByDefault() throws IOException {
        for (int day = 10; day < 20; day++) {
            run(options(), "2025-03-" + day + "T10:00:00Z", "/a");
        }
        assertThat(files()).hasSize(8).containsKey("access-2025-03-12.log");
    }

    @Test
    void withoutRotationOneFileGrowsAndALineLeftUnfinishedIsEnded() throws IOException {
        Files.writeString(folder.resolve("access.log"), "/tor");
        run(options().rotateDaily(false), "2025-03-01T10:00:00Z", "/a");
        run(options().rotateDaily(false), "2025-03-02T10:00:00Z", "/b");
        assertThat(files()).containsOnly(entry("access.log", "/tor /a /b"));
    }

    @Test
    void aRotationThatFailsIsAFaultAndIsTriedAgain() throws IOException {
        Path logs = folder.resolve("new/logs");
        Path file = logs.resolve("access.log");
        try (AccessLog log =
                AccessLog.open(AccessLogOptions.toFile(file).pattern("%U").clock(() -> now))) {
            log(log, "2025-03-01T10:00:00Z", "/a");
            await().until(() -> Files.size(file) > 0);
            Files.move(logs, folder.resolve("moved"));
            Files.writeString(logs, "in the way");
            log(log, "2025-03-02T10:00:00Z", "/b");
            await().until(() -> log.fault().isPresent());
            Files.delete(logs);
        }
        assertThat(Files.readAllLines(file)).containsExactly("/b");
    }

    @Test
    void aFileThatCannotBeOpenedOrRotatedIsNamed() throws IOException {
        Path plain = Files.writeString(folder.resolve("plain"), "");
        Path link = Files.createSymbolicLink(folder.resolve("link.log"), plain);
        for (Path file : List.of(folder, plain.resolve("access.log"), link)) {
            assertThatThrownBy(() -> AccessLog.open(AccessLogOptions.toFile(file)))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageStartingWith("Cannot open the access log " + file);
        }
    }

    @Test
    void aBadPatternCreatesNoFile() {
        assertThatThrownBy(() -> AccessLog.open(options().pattern("%oops"))).hasMessageContaining("%oops");
        assertThat(folder).isEmptyDirectory();
    }

    private AccessLogOptions options() {
        return AccessLogOptions.toFile(folder.resolve("access.log"))
                .pattern("%U")
                .clock(() -> now);
    }

    private void run(AccessLogOptions options, String time, String... paths) {
        now = Instant.parse(time);
        try (AccessLog log = AccessLog.open(options)) {
            for (String path : paths) {
                log(log, time, path);
            }
        }
    }

    private void log(AccessLog log, String time, String path) {
        now = Instant.parse(time);
        log.onFinished(new FakeExchange(path));
    }

    /** Each file's name, and its lines joined by spaces. */
    private Map<String, String> files() throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path file : entries.filter(Files::isRegularFile).toList()) {
                files.put(file.getFileName().toString(), String.join(" ", Files.readAllLines(file)));
            }
        }
        return files;
    }
}
