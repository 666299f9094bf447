package dev.fairing.requests;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What no report may show. A list of secret names always misses one, so whatever could be a secret is hidden too, unless the
 * user asks to see it. Any thread may use it.
 */
public final class Secrets {
    public static final String MASK = "***";

    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)auth|token|secret|passw|pwd|credential|session|cookie|signature|key|jwt|csrf|xsrf|bearer");
    /** Narrower, since a masked parameter such as "keyword" or "author" would keep a request from being repeated. */
    private static final Pattern SECRET_FIELD = Pattern.compile(
            "(?i)authorization|token|secret|passw|credential|session.?id|signature|(api|private|access).?key|jwt|pwd|^(sig|key|pin|otp)$");

    /** The value of a parameter in a query, a form or a path. A placeholder of a mix is no value. */
    private static final Pattern PARAMETER =
            Pattern.compile("((?:^|[?&;])([^=&;?\\s\"/]{1,80})=)(?!\\$\\{)([^&\\s\"]+)");

    private static final Pattern JSON_STRING = Pattern.compile("(\"([\\w.-]{1,80})\" ?: ?\")(?:[^\"\\\\]++|\\\\.)*+");

    /** A long run of the characters that keys and tokens are made of. Base64 may have slashes, unlike a segment of a path. */
    private static final Pattern LONG_WORD =
            Pattern.compile("(?<![\\w/.:])[a-zA-Z\\d+][a-zA-Z\\d+/]{39,}+|[\\w+~%-]{16,}+");

    private static final Pattern LIKE_A_TOKEN = Pattern.compile("[a-zA-Z]\\d|\\d[a-zA-Z]|[^-_]{32}");

    /** A shorter value would also be found in ordinary text. In a secret header it is masked all the same. */
    public static final int SHORTEST = 6;

    private static final int MAX_VALUES = 10_000;

    /** The longest first, so that one which contains another is masked whole. */
    private final Set<String> values = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private final AtomicInteger count = new AtomicInteger();

    private final boolean reveals;

    public Secrets() {
        this(false);
    }

    /** @param reveals whether to hide only what is known to be a secret, by its value or its name */
    public Secrets(boolean reveals) {
        this.reveals = reveals;
    }

    public boolean reveals() {
        return reveals;
    }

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

    /** For a sentence that may quote a URL. It also masks the values of parameters, and JSON strings with the name of a secret. */
    public String maskFields(String text) {
        String masked = JSON_STRING
                .matcher(mask(text))
                .replaceAll(found -> Matcher.quoteReplacement(
                        isSecretField(found.group(2)) ? found.group(1) + MASK : found.group()));
        return reveals ? maskNamedParameters(masked) : hideParameters(masked);
    }

    /** For text that a client or a server has sent. It also masks each word that looks like a token. */
    public String maskData(String text) {
        return reveals ? maskFields(text) : hideTokens(maskFields(text));
    }

    /** A value can hold more parameters, after a semicolon or as an encoded URL. */
    private static String maskNamedParameters(String text) {
        return PARAMETER.matcher(text).replaceAll(found -> {
            boolean holdsOne = Stream.of(found.group(3).split("(?i)[;?]|%(25)*(3f|26|3b)", -1))
                    .skip(1)
                    .anyMatch(inner -> isSecretField(inner.split("(?i)=|%(25)*3d", 2)[0]));
            return Matcher.quoteReplacement(
                    holdsOne || isSecretField(found.group(2)) ? found.group(1) + MASK : found.group());
        });
    }

    /** For a URL or the name of a request, which is shown whatever the user asks. */
    public static String hide(String text) {
        return hideTokens(hideParameters(text));
    }

    public static String hideParameters(String text) {
        return PARAMETER.matcher(text).replaceAll("$1" + MASK);
    }

    private static String hideTokens(String text) {
        return LONG_WORD
                .matcher(text)
                .replaceAll(found ->
                        LIKE_A_TOKEN.matcher(found.group()).find() ? MASK : Matcher.quoteReplacement(found.group()));
    }
}
