package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.FinishedExchange;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The time of logging, formatted once a second, or once a millisecond if the format shows fractions. */
final class TimestampField implements Field {
    private static final String COMMON_LOG_FORMAT = "dd/MMM/yyyy:HH:mm:ss Z";

    private final DateTimeFormatter formatter;
    private final int stepMillis;
    private long validFrom;
    private long validUntil;
    private byte[] text = {};

    private TimestampField(DateTimeFormatter formatter) {
        this.formatter = formatter;
        boolean showsFractions = !formatter.format(Instant.EPOCH).equals(formatter.format(Instant.ofEpochMilli(999)));
        stepMillis = showsFractions ? 1 : 1000;
    }

    /** Takes the options of {@code %t{format,zone,locale}}, any number of which may be left off the end. */
    static TimestampField of(List<String> options, ZoneId defaultZone) {
        if (options.isEmpty()) {

            return new TimestampField(EnglishDates.COMMON_LOG.withZone(defaultZone));
        }
        ZoneId zone = options.size() > 1 ? zone(options.get(1)) : defaultZone;
        Locale locale = options.size() > 2 ? Locale.forLanguageTag(options.get(2)) : Locale.getDefault();
        String format = switch (options.get(0)) {
            case "ISO8601" -> "yyyy-MM-dd HH:mm:ss,SSS";
            case "STRICT" -> "yyyy-MM-dd'T'HH:mm:ss,SSS";
            default -> options.get(0);
        };
        try {
            return new TimestampField(
                    DateTimeFormatter.ofPattern(format, locale).withZone(zone));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    "has the bad format '" + format + "' (" + e.getMessage()
                            + "). Use a DateTimeFormatter pattern, such as " + COMMON_LOG_FORMAT,
                    e);
        }
    }

    private static ZoneId zone(String id) {
        try {
            return ZoneId.of(id, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "has the unknown time zone '" + id
                            + "'. Use one such as UTC or Europe/Paris, and quote a format that holds a comma",
                    e);
        }
    }

    @Override
    public void write(FinishedExchange exchange, long nowMillis, LineBuffer out) {
        if (nowMillis < validFrom || nowMillis >= validUntil) {
            text = formatter.format(Instant.ofEpochMilli(nowMillis)).getBytes(UTF_8);
            validFrom = nowMillis - Math.floorMod(nowMillis, stepMillis);
            validUntil = validFrom + stepMillis;
        }
        out.put(text);
    }
}
