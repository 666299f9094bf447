package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fairing.bench.resources.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts access log lines in the common, combined or JSON format, among whatever else a server prints. */
final class LogLines {
    private static final String START = Setup.HOST + " ";
    private static final Pattern JSON_PATH = Pattern.compile("\"uri\":\"([^\"]*)\"");

    private LogLines() {}

    /** Reads every file with ".log" in its name, so that a rotation at midnight loses nothing. */
    static Map<String, Long> countByPath(Path folder) throws IOException {
        List<Path> logs;
        try (Stream<Path> files = Files.list(folder)) {
            logs = files.filter(file -> file.getFileName().toString().contains(".log"))
                    .toList();
        }
        Map<String, Long> counts = new HashMap<>();
        for (Path log : logs) {
            try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
                lines.map(LogLines::path).filter(Objects::nonNull).forEach(path -> counts.merge(path, 1L, Long::sum));
            }
        }
        return counts;
    }

    /** The path that was asked for, or null if this is no access log line. */
    static @Nullable String path(String line) {
        if (line.startsWith("{")) {
            Matcher json = JSON_PATH.matcher(line);
            return json.find() && line.endsWith("}") ? json.group(1) : null;
        }
        int request = line.indexOf("] \"");
        if (!line.startsWith(START) || request < 0) {
            return null;
        }
        int start = line.indexOf(" /", request) + 1;
        int end = Math.max(line.indexOf(" HTTP/1.1\" ", start), line.indexOf(" HTTP/1.0\" ", start));
        if (start == 0 || end < 0) {
            return null;
        }
        int query = line.indexOf('?', start);
        return line.substring(start, query < 0 ? end : Math.min(query, end));
    }
}
