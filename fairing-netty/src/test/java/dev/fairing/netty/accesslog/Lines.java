package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneOffset;

/** Formats single lines without a log. */
final class Lines {
    static final long NOW = Instant.parse("2025-09-09T23:04:05.067Z").toEpochMilli();

    private Lines() {}

    static String format(String pattern, FakeExchange exchange) {
        return format(PatternParser.parse(pattern, ZoneOffset.UTC), exchange, NOW);
    }

    /** Returns the line without the separator that ends it. */
    static String format(LinePattern pattern, FakeExchange exchange, long now) {
        LineBuffer out = new LineBuffer(1);
        pattern.write(exchange, now, out);
        return UTF_8.decode(out.view(0, out.size() - System.lineSeparator().length()))
                .toString();
    }
}
