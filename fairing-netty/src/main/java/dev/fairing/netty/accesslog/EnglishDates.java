package dev.fairing.netty.accesslog;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The two date formats whose names are English everywhere. The JDK's own names would load its locale data at each start. */
public final class EnglishDates {
    private static final Map<Long, String> DAYS = numbered("Mon Tue Wed Thu Fri Sat Sun");
    private static final Map<Long, String> MONTHS = numbered("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");

    /** That of the Date header. */
    public static final DateTimeFormatter HTTP = new DateTimeFormatterBuilder()
            .appendText(ChronoField.DAY_OF_WEEK, DAYS)
            .appendPattern(", dd ")
            .appendText(ChronoField.MONTH_OF_YEAR, MONTHS)
            .appendPattern(" yyyy HH:mm:ss 'GMT'")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static final DateTimeFormatter COMMON_LOG = new DateTimeFormatterBuilder()
            .appendPattern("dd/")
            .appendText(ChronoField.MONTH_OF_YEAR, MONTHS)
            .appendPattern("/yyyy:HH:mm:ss Z")
            .toFormatter(Locale.ROOT);

    private EnglishDates() {}

    private static Map<Long, String> numbered(String names) {
        Map<Long, String> numbered = new HashMap<>();
        for (String name : names.split(" ", -1)) {
            numbered.put(numbered.size() + 1L, name);
        }
        return numbered;
    }
}
