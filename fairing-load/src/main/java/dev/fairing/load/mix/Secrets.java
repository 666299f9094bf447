package dev.fairing.load.mix;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that no report may show. Any thread may use it. */
public final class Secrets {
    public static final String MASK = "***";

    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)auth|token|secret|passw|pwd|credential|session|cookie|signature|key|jwt|csrf|xsrf|bearer");
    /** Narrower, since a masked parameter such as "keyword" or "author" would keep a request from being repeated. */
    private static final Pattern SECRET_FIELD =
            Pattern.compile("(?i)authorization|token|secret|passw|credential|session.?id|signature|api.?key|jwt");

    /** A shorter value would also be found in ordinary text. In a secret header it is masked all the same. */
    public static final int SHORTEST = 6;

    private static final int MAX_VALUES = 10_000;

    /** The longest first, so that one which contains another is masked whole. */
    private final Set<String> values = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private final AtomicInteger count = new AtomicInteger();

    /** Whether a header or a variable of this name is likely to hold a secret. */
    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find()
                && !name.toLowerCase(Locale.ROOT).endsWith("-authenticate");
    }

    /** The same for a parameter, or a field of JSON. */
    public static boolean isSecretField(String name) {
        return SECRET_FIELD.matcher(name).find();
    }

    /** Also adds the forms that the value takes in a URL and in JSON. */
    public void add(String value) {
        if (value.length() >= SHORTEST && count.get() < MAX_VALUES && values.add(value)) {
            count.incrementAndGet();
            values.add(Template.Escape.URL.apply(value));
            values.add(Template.Escape.JSON_TEXT.apply(value));
        }
    }

    /** Adds the values of secret headers, and their parts, since a server may repeat a token without its "Bearer". */
    public void addFrom(List<Map.Entry<String, String>> headers) {
        for (Map.Entry<String, String> header : headers) {
            if (isSecretName(header.getKey())) {
                add(header.getValue());
                for (String part : header.getValue().split("; *", -1)) {
                    add(part.replaceFirst("^[\\w.-]+[ =](?=[^=])", ""));
                }
            }
        }
    }

    public String mask(String text) {
        String masked = text;
        for (String value : values) {
            masked = masked.replace(value, MASK);
        }
        return masked;
    }

    /** Also masks the parameters of a query or form, and the strings of JSON, that have the name of a secret. */
    public String maskFields(String text) {
        return maskNamed(mask(text));
    }

    static String maskNamed(String text) {
        String parameters = maskNamed(text, "((?:^|[?&])([\\w.-]{1,80})=)[^&\\s]+");
        return maskNamed(parameters, "(\"([\\w.-]{1,80})\" ?: ?\")(?:[^\"\\\\]++|\\\\.)*+");
    }

    private static String maskNamed(String text, String field) {
        return Pattern.compile(field)
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        isSecretField(found.group(2)) ? found.group(1) + MASK : found.group()));
    }
}
