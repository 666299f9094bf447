package dev.fairing.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URL;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text with gaps, into each of which a named value is written so that it stays one value. */
public final class Template {
    public static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    /** How a value is written at one kind of place. */
    public enum Escape {
        NONE,
        /** In a path, a query or a form. */
        URL,
        /** Between the quotes of a JSON string. */
        JSON_TEXT,
        /** As a JSON number if it reads as one, and otherwise as a string. */
        JSON_VALUE;

        public String apply(String value) {
            return switch (this) {
                case NONE -> value;
                case URL -> URLEncoder.encode(value, UTF_8).replace("+", "%20");
                case JSON_TEXT -> new String(JsonStringEncoder.getInstance().quoteAsString(value));
                case JSON_VALUE -> JSON_NUMBER.matcher(value).matches() ? value : '"' + JSON_TEXT.apply(value) + '"';
            };
        }
    }

    private record Gap(int at, String name, Escape escape) {}

    private final StringBuilder fixed = new StringBuilder();
    private final List<Gap> gaps = new ArrayList<>();

    public Template append(String text) {
        fixed.append(text);
        return this;
    }

    public void appendGap(String name, Escape escape) {
        gaps.add(new Gap(fixed.length(), name, escape));
    }

    public int length() {
        return fixed.length();
    }

    public Stream<String> names() {
        return gaps.stream().map(Gap::name);
    }

    public String fill(UnaryOperator<String> values) {
        StringBuilder text = new StringBuilder();
        int from = 0;
        for (Gap gap : gaps) {
            text.append(fixed, from, gap.at).append(gap.escape.apply(values.apply(gap.name)));
            from = gap.at;
        }
        return text.append(fixed, from, fixed.length()).toString();
    }
}
