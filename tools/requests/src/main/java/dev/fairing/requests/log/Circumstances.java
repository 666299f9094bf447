package dev.fairing.requests.log;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the time and the client in the text of one record of a log, whatever its format. */
final class Circumstances {
    private static final String ZONE = "(?: ?(?<zone>Z|[-+]\\d\\d:?\\d\\d)(?!\\d))?";
    private static final String CLOCK = "(?<clock>\\d\\d:\\d\\d:\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?";
    private static final String DAY =
            "(?:(?<common>\\d\\d/[A-Za-z]{3}/\\d{4}):|(?<iso>\\d{4}[-/]\\d\\d[-/]\\d\\d)(?:T|\\s| - ))";

    /** In seconds, milliseconds, microseconds or nanoseconds, between the years 2001 and 2033. */
    private static final String EPOCH =
            "(?<seconds>1\\d{9})(?:\\.(?<decimals>\\d{1,9})|(?<more>(?:\\d{3}){0,3}))(?![\\d.eE])";

    private static final String TIME = "(?:" + DAY + CLOCK + ZONE + "|" + EPOCH + ")";

    /** A field with such a name comes first, as other fields may hold times too. */
    private static final Pattern NAMED_TIME = Pattern.compile(
            "(?i)(?<![^\\s\"{,])(?:@?timestamp|time(?:_\\w{1,10})?|ts|t|msec|start(?:_?time|utc|eddatetime)?)\\\\?\"?\\s?[:=]\\s?\\\\?\"?\\[?"
                    + TIME);

    /** What stands before it keeps out a time inside a URL. A bare number counts only at the start. */
    private static final Pattern ANY_TIME = Pattern.compile("(?i)(?:^|(?<=[\\s\\[\"(|])(?!\\d{10}))" + TIME);

    private static final DateTimeFormatter COMMON_DAY = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("dd/MMM/uuuu")
            .toFormatter(Locale.ENGLISH);

    private static final Pattern ADDRESS = Pattern.compile(
            "(?<![^\\s\"\\[=,])(?:\\d{1,3}(?:\\.\\d{1,3}){3}(?![\\d.])|(?:\\p{XDigit}{1,4}:){7}\\p{XDigit}{1,4}|[\\p{XDigit}:]{0,36}::[\\p{XDigit}:.]{1,36})");

    private static final Pattern USER = Pattern.compile(
            "(?i) - (\\S{1,200}) \\[\\d\\d/|(?<![^\\s\"{,])(?:remote_?)?user(?:_?(?:name|id))?\\\\?\"?\\s?[:=]\\s?\\\\?\"?([^\\s\",\\\\]{1,200})");

    private Circumstances() {}

    /** A time without a zone counts as UTC, since only the gaps between times matter. */
    static @Nullable Instant timeOf(String record) {
        Matcher time = NAMED_TIME.matcher(record);
        if (!time.find() && !time.usePattern(ANY_TIME).reset().find()) {
            return null;
        }
        if (time.group("seconds") != null) {
            return Instant.ofEpochSecond(
                    Long.parseLong(time.group("seconds")),
                    nanosOf(requireNonNullElse(time.group("decimals"), time.group("more"))));
        }
        try {
            LocalDate day = time.group("iso") == null
                    ? LocalDate.parse(time.group("common"), COMMON_DAY)
                    : LocalDate.parse(time.group("iso").replace('/', '-'));
            return day.atTime(LocalTime.parse(time.group("clock"))
                            .withNano(nanosOf(requireNonNullElse(time.group("fraction"), ""))))
                    .toInstant(ZoneOffset.of(
                            requireNonNullElse(time.group("zone"), "Z").toUpperCase(Locale.ROOT)));
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    private static int nanosOf(String decimals) {
        return Integer.parseInt((decimals + "000000000").substring(0, 9));
    }

    /** The first IP address, and the user. It is empty if the record has neither. */
    static String clientOf(String record) {
        Matcher address = ADDRESS.matcher(record);
        Matcher user = USER.matcher(record);
        String name = user.find() ? requireNonNullElse(user.group(1), user.group(2)) : "-";
        return ((address.find() ? address.group() : "") + (name.equals("-") ? "" : " " + name)).strip();
    }
}
