package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.CacheControl;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Cache directives, as in RFC 9111 section 5.2. Those that the API lacks, such as {@code public}, are extensions. */
final class CacheControlFormat {
    private static final String WHAT = "Cache-Control";

    private CacheControlFormat() {}

    static CacheControl parse(String text) {
        CacheControl control = new CacheControl();
        control.setNoTransform(false);
        HeaderReader reader = new HeaderReader(WHAT, text);
        for (boolean more = reader.skipEmptyMembers(','); more; more = reader.nextMember(',')) {
            String name = reader.token().toLowerCase(Locale.ROOT);
            String value = reader.take('=') ? reader.tokenOrQuoted() : null;
            switch (name) {
                case "private" -> {
                    control.setPrivate(true);
                    readFields(value, control.getPrivateFields());
                }
                case "no-cache" -> {
                    control.setNoCache(true);
                    readFields(value, control.getNoCacheFields());
                }
                case "no-store" -> control.setNoStore(true);
                case "no-transform" -> control.setNoTransform(true);
                case "must-revalidate" -> control.setMustRevalidate(true);
                case "proxy-revalidate" -> control.setProxyRevalidate(true);
                case "max-age" -> control.setMaxAge(seconds(name, value));
                case "s-maxage" -> control.setSMaxAge(seconds(name, value));
                default -> control.getCacheExtension().put(name, value);
            }
        }
        return control;
    }

    static String print(CacheControl control) {
        StringJoiner out = new StringJoiner(", ");
        if (control.isPrivate()) {
            out.add("private" + printFields(control.getPrivateFields()));
        }
        if (control.isNoCache()) {
            out.add("no-cache" + printFields(control.getNoCacheFields()));
        }
        if (control.isNoStore()) {
            out.add("no-store");
        }
        if (control.isNoTransform()) {
            out.add("no-transform");
        }
        if (control.isMustRevalidate()) {
            out.add("must-revalidate");
        }
        if (control.isProxyRevalidate()) {
            out.add("proxy-revalidate");
        }
        // The grammar has no negative age. One computed from a time that has passed means stale.
        if (control.getMaxAge() != -1) {
            out.add("max-age=" + Math.max(0, control.getMaxAge()));
        }
        if (control.getSMaxAge() != -1) {
            out.add("s-maxage=" + Math.max(0, control.getSMaxAge()));
        }
        control.getCacheExtension()
                .forEach((name, value) -> out.add(Syntax.token("cache directive", name)
                        + (value == null || value.isEmpty()
                                ? ""
                                : "=" + Syntax.tokenOrQuoted("cache directive's value", value))));
        return out.toString();
    }

    private static void readFields(@Nullable String list, List<String> fields) {
        HeaderReader reader = new HeaderReader("list of header names", list == null ? "" : list);
        for (boolean more = reader.skipEmptyMembers(','); more; more = reader.nextMember(',')) {
            fields.add(reader.token());
        }
    }

    private static String printFields(List<String> fields) {
        return fields.isEmpty() ? "" : "=" + Syntax.quoted("list of header names", String.join(", ", fields));
    }

    /** An age too large for an int becomes the largest, as the RFC asks. */
    private static int seconds(String name, @Nullable String digits) {
        if (digits == null || digits.isEmpty() || !digits.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw Syntax.invalid(name, Objects.toString(digits, ""), "expected a number of seconds");
        }
        long seconds = 0;
        for (int i = 0; i < digits.length(); i++) {
            seconds = Math.min(Integer.MAX_VALUE, seconds * 10 + (digits.charAt(i) - '0'));
        }
        return (int) seconds;
    }
}
