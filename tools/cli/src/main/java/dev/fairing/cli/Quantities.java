package dev.fairing.cli;

import dev.fairing.load.verdict.Objective;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the numbers with units that options take. A unit may be in any letter case, and is never guessed. */
final class Quantities {
    private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,12}(?:\\.\\d{1,12})?|\\.\\d{1,12})\\s*(.*?)\\s*");

    private Quantities() {}

    private static double parse(String text, Map<String, Double> units, String examples) {
        Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
        Double unit = parts.matches() ? units.get(parts.group(2)) : null;
        if (unit == null) {
            if (text.strip().equals("0")) {
                return 0;
            }
            throw new TypeConversionException("'" + text + "' is not like " + examples);
        }
        return new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit)).doubleValue();
    }

    static final class Seconds implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return parse(
                    text,
                    Map.of(
                            "us", 1e-6, "µs", 1e-6, "ms", 1e-3, "s", 1.0, "m", 60.0, "min", 60.0, "h", 3600.0, "d",
                            86_400.0),
                    "500ms, 10s, 5m or 1h");
        }
    }

    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Duration.ofMillis(Math.round(1e3 * new Seconds().convert(text)));
        }
    }

    static final class Rate implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return parse(text, Map.of("", 1.0, "/s", 1.0, "k", 1e3, "k/s", 1e3), "1000, 0.5 or 20k");
        }
    }

    /** "Mbps" is left out, as tc reads it as bytes and most people as bits. */
    static final class BitRate implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return parse(
                    text.replaceFirst("(?i)/s$", ""),
                    Map.of("bit", 1.0, "kbit", 1e3, "mbit", 1e6, "gbit", 1e9),
                    "500mbit or 10gbit");
        }
    }

    static final class Bytes implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Math.round(parse(
                    text,
                    Map.of("b", 1.0, "kb", 1e3, "mb", 1e6, "gb", 1e9, "kib", 0x1p10, "mib", 0x1p20, "gib", 0x1p30),
                    "500MB or 1GiB"));
        }
    }

    static final class Share implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return parse(text, Map.of("%", 0.01), "1% or 0.1%");
        }
    }

    static final class Slo implements ITypeConverter<Objective> {
        @Override
        public Objective convert(String text) {
            String[] sides = text.split("<=|[=<]", -1);
            if (sides.length != 2) {
                throw new TypeConversionException("'" + text + "' is not like p99=20ms");
            }
            try {
                return new Objective(sides[0].strip().toLowerCase(Locale.ROOT), 1e3 * new Seconds().convert(sides[1]));
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
