package dev.fairing.reports;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers as people read them, in any locale. */
public final class Figures {
    private Figures() {}

    public static String count(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    /** Three significant digits, or all before the point. */
    public static String number(double value) {
        return value >= 100
                ? count(value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public static String rate(double perSecond) {
        return number(perSecond) + "/s";
    }

    public static String millis(double millis) {
        return millis >= 1000 ? number(millis / 1000) + " s" : number(millis) + " ms";
    }

    /** A time that may well be under a millisecond. */
    public static String cpu(double millis) {
        return millis < 1 ? number(millis * 1000) + " us" : millis(millis);
    }

    public static String percent(double share) {
        return (share < 0.01 || (share > 0.99 && share < 1) ? number(share * 100) : count(share * 100)) + "%";
    }

    public static String bytes(double bytes) {
        return scaled(bytes, "B");
    }

    public static String bitRate(double bitsPerSecond) {
        return scaled(bitsPerSecond, "bit/s");
    }

    private static String scaled(double value, String unit) {
        List<String> prefixes = List.of("", "k", "M", "G", "T");
        int step = value < 1 ? 0 : Math.min(prefixes.size() - 1, (int) Math.log10(value) / 3);
        return number(value / Math.pow(1000, step)) + " " + prefixes.get(step) + unit;
    }

    /** Counts by name, the largest first, as in "200 x 9,000; 503 x 12". */
    public static String counts(Map<String, Long> counts, int most) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(most)
                .map(each -> each.getKey() + " x " + count((double) each.getValue()))
                .collect(Collectors.joining("; ", "", counts.size() > most ? "; and more" : ""));
    }

    /** Text from a server or a file, with nothing that a terminal would obey. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }
}
