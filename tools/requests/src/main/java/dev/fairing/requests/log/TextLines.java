package dev.fairing.requests.log;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the request line, such as {@code GET /a HTTP/1.1}, anywhere in a line of text, and the status near it. */
final class TextLines {
    private static final Pattern REQUEST = Pattern.compile(
            "(?<![\\w-])([A-Z]{3,20}) (\\S+) HTTP/[\\d.]+\"?|\"(" + LogLine.METHODS + ") (\\S+)\"(?! HTTP/)");

    /** Most formats have it next. */
    private static final Pattern STATUS_AFTER =
            Pattern.compile("[,|:]?\\s+(?:[-|] )?(?:status[=:] ?)?\"?([1-5]\\d\\d|-)\"?(?=[\\s,|]|$)");

    /** Load balancers have it earlier, after their timings, such as 0.002 or 10/0/30. */
    private static final Pattern STATUS_BEFORE =
            Pattern.compile("\\s(?:-1|\\d+\\.\\d+|[-+\\d]++(?:/[-+\\d]++){2,9})\\s([1-5]\\d\\d)\\s");

    /** Apache and nginx escape quotes, backslashes and bytes that are not ASCII. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([\"\\\\]))");

    private TextLines() {}

    /** Null without a status, since an application's own line may quote a request too. */
    static @Nullable LogLine parse(String line) {
        Matcher request = REQUEST.matcher(line);
        if (!request.find()) {
            return null;
        }
        Matcher after = STATUS_AFTER.matcher(line).region(request.end(), line.length());
        Matcher before = STATUS_BEFORE.matcher(line).region(0, request.start());
        String status = after.lookingAt() ? after.group(1) : before.find() ? before.group(1) : null;
        int method = request.group(1) != null ? 1 : 3;
        return status == null
                ? null
                : LogLine.of(
                        request.group(method),
                        unescaped(request.group(method + 1)),
                        status.equals("-") ? 0 : Integer.parseInt(status),
                        false);
    }

    static String unescaped(String target) {
        return ESCAPE.matcher(target).replaceAll(escape -> {
            int code = escape.group(1) == null ? escape.group(2).charAt(0) : Integer.parseInt(escape.group(1), 16);
            return Matcher.quoteReplacement(
                    code > '~' ? "%" + escape.group(1).toUpperCase(Locale.ROOT) : Character.toString(code));
        });
    }
}
