package dev.fairing.standalone.runtime.headers;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HTTP dates, as in RFC 9110 section 5.6.7: IMF-fixdate out, and also the RFC 850 and asctime forms in. */
final class HttpDateFormat {
    private static final List<String> MONTHS =
            List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    private static final String WEEKDAY =
            "(?:(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?)";
    private static final String MONTH = "(?<month>" + String.join("|", MONTHS) + ")";
    private static final String TIME = "(?<hour>\\d\\d):(?<minute>\\d\\d):(?<second>[0-5]\\d|60)";

    /** IMF-fixdate, RFC 850, and the mixture of the two that cookies use. */
    private static final Pattern DAY_FIRST =
            Pattern.compile(WEEKDAY + ", (?<day>\\d\\d?)[ -]" + MONTH + "[ -](?<year>\\d{4}|\\d\\d) " + TIME + " GMT");

    private static final Pattern ASCTIME =
            Pattern.compile(WEEKDAY + " " + MONTH + " {1,2}(?<day>\\d\\d?) " + TIME + " (?<year>\\d{4})");
    private static final DateTimeFormatter IMF_FIXDATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);
    private static final long EARLIEST = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LATEST = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private HttpDateFormat() {}

    static Date parse(String text) {
        Matcher date = DAY_FIRST.matcher(text.trim());
        if (!date.matches() && !date.usePattern(ASCTIME).matches()) {
            throw Syntax.invalid("date", text, "expected the form Sun, 06 Nov 1994 08:49:37 GMT");
        }
        try {
            LocalDateTime time = LocalDateTime.of(
                    year(date.group("year")),
                    MONTHS.indexOf(date.group("month")) + 1,
                    Integer.parseInt(date.group("day")),
                    Integer.parseInt(date.group("hour")),
                    Integer.parseInt(date.group("minute")),
                    // Java's clock has no leap second.
                    Math.min(59, Integer.parseInt(date.group("second"))));
            return Date.from(time.toInstant(ZoneOffset.UTC));
        } catch (DateTimeException e) {
            throw Syntax.invalid("date", text, "there is no such day or time");
        }
    }

    /** A date past the four digits of the year, such as {@code new Date(Long.MAX_VALUE)}, prints as the nearest that fits. */
    @SuppressWarnings("JavaUtilDate") // java.sql.Date refuses toInstant.
    static String print(Date date) {
        return IMF_FIXDATE.format(Instant.ofEpochMilli(Math.max(EARLIEST, Math.min(LATEST, date.getTime()))));
    }

    /** Two digits mean the latest such year that is at most 50 years away. */
    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        if (digits.length() == 4) {
            return year;
        }
        int limit = Year.now(ZoneOffset.UTC).getValue() + 50;
        return limit - Math.floorMod(limit - year, 100);
    }
}
