package dev.fairing.tokens.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.netty.accesslog.LineLog;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** A line of JSON for each change that was made, or may have been. Only the event loop adds to it. */
public final class ChangeLog implements AutoCloseable {
    private final LineLog lines;
    private final StringBuilder line = new StringBuilder();
    private long stampMillis;
    private String stamp = "";

    private static final DateTimeFormatter TIME =
            new java.time.format.DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    public ChangeLog(AccessLogOptions destination) {
        lines = new LineLog("change log", destination);
    }

    public static AccessLogOptions to(Path file) {
        return AccessLogOptions.toFile(file).bufferSize(8 << 20).archivedFileCount(Integer.MAX_VALUE);
    }

    public boolean hasRoom() {
        return lines.hasRoom();
    }

    public void add(Answer result) {
        long now = System.currentTimeMillis();
        if (now != stampMillis) {
            stampMillis = now;
            stamp = "{\"time\":\"" + TIME.format(Instant.ofEpochMilli(now)) + "\",";
        }
        line.setLength(0);
        lines.add(
                Json.result(line.append(stamp), result).append("}\n").toString().getBytes(UTF_8));
    }

    public Optional<String> fault() {
        return lines.fault();
    }

    @Override
    public void close() {
        lines.close();
    }
}
