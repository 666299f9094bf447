package dev.fairing.cache.rules;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a method's replies are cached.
 *
 * @param time as the user has written it
 */
public record Rule(String time, Duration life, boolean shared) {
    private static final Pattern TIME = Pattern.compile("(\\d{1,8})\\s*(ms|s|m|min|h)");
    private static final Duration LONGEST = Duration.ofHours(24);

    /**
     * Reads a time.
     *
     * @throws IllegalArgumentException with what is wrong, as a sentence without its full stop */
    public static Rule of(String time, boolean shared) {
        Matcher parts = TIME.matcher(time.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + time + "' is not a time. Write it as 500ms, 5s, 1m or 2h");
        }
        Duration life = Duration.of(
                Long.parseLong(parts.group(1)),
                switch (parts.group(2)) {
                    case "ms" -> ChronoUnit.MILLIS;
                    case "s" -> ChronoUnit.SECONDS;
                    case "h" -> ChronoUnit.HOURS;
                    default -> ChronoUnit.MINUTES;
                });
        if (life.isZero() || life.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("'" + time + "' is out of range. Use a time from 1ms to 24h");
        }
        return new Rule(parts.group(1) + parts.group(2), life, shared);
    }

    /** As in the flag, such as {@code 1m:shared}. */
    @Override
    public String toString() {
        return shared ? time + ":shared" : time;
    }
}
