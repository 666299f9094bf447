package dev.fairing.content.stored;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bytes that a Range header asks for (RFC 9110, 14). With none of them there, its length is 0. */
record Range(long offset, long length) {
    private static final Pattern SINGLE = Pattern.compile("\\s*bytes=\\s*(\\d*)-(\\d*)\\s*", Pattern.CASE_INSENSITIVE);

    /** Null if the header is to be ignored: if it is malformed, asks for several ranges, or there is nothing to cut. */
    static @Nullable Range of(String header, long size) {
        Matcher parts = SINGLE.matcher(header);
        if (!parts.matches()
                || size == 0
                || (parts.group(1).isEmpty() && parts.group(2).isEmpty())) {
            return null;
        }
        if (parts.group(1).isEmpty()) {
            long suffix = Math.min(size, number(parts.group(2)));
            return new Range(size - suffix, suffix);
        }
        long first = number(parts.group(1));
        long last = parts.group(2).isEmpty() ? Long.MAX_VALUE : number(parts.group(2));
        return last < first ? null : new Range(first, first >= size ? 0 : Math.min(last, size - 1) - first + 1);
    }

    private static long number(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException beyondAnySize) {
            return Long.MAX_VALUE;
        }
    }
}
