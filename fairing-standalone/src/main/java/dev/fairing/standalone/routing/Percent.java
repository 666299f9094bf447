package dev.fairing.standalone.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;

/** Percent-encoding (RFC 3986, section 2). Text from the wire comes as one char a byte. */
public final class Percent {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final boolean[] UNRESERVED = table("-._~");
    private static final boolean[] IN_PATH = table("-._~!$&'()*+,;=:@/");
    private static final boolean[] IN_QUERY = table("-._~!$&'()*+,;=:@/?[]%");

    private Percent() {}

    /**
     * Decodes text once.
     *
     * @param form whether a plus stands for a space, as in a query or form and never in a path
     * @throws IllegalArgumentException for a percent sign without two hexadecimal digits
     */
    public static String decode(String text, boolean form, Charset charset) {
        int length = text.length();
        int plain = 0;
        while (plain < length && text.charAt(plain) < 128 && text.charAt(plain) != '%' && text.charAt(plain) != '+') {
            plain++;
        }
        if (plain == length) {
            return text;
        }
        byte[] bytes = new byte[length];
        int count = 0;
        for (int i = 0; i < length; i += text.charAt(i) == '%' ? 3 : 1) {
            char c = text.charAt(i);
            bytes[count++] = (byte) (c == '%' ? escapedAt(text, i) : form && c == '+' ? ' ' : c);
        }
        return new String(bytes, 0, count, charset);
    }

    /**
     * Gives all spellings of a path the same one (RFC 3986, 6.2.2): upper-case escapes, none for unreserved characters,
     * one for each byte that a path cannot hold, and no dot segments.
     *
     * @throws IllegalArgumentException for a bad escape, or a path that climbs above the root
     */
    public static String normalizePath(String path) {
        String escaped = normalizeEscapes(path);
        return escaped.contains("/.") ? removeDotSegments(escaped) : escaped;
    }

    /** Escapes the bytes that clients send in a query though {@link URI} does not take them. */
    public static String legalQuery(String query) {
        StringBuilder out = new StringBuilder(query.length());
        query.chars().forEach(c -> append(out, c, IN_QUERY));
        return out.toString();
    }

    /** Spells the literal part of a template as {@link #normalizePath} spells a request. Escapes in it stay escapes. */
    public static String encodeLiteral(String literal) {
        String bytes = new String(literal.getBytes(UTF_8), ISO_8859_1);
        return normalizeEscapes(bytes.replaceAll("%(?!\\p{XDigit}{2})", "%25"));
    }

    private static String normalizeEscapes(String path) {
        int plain = 0;
        while (plain < path.length() && path.charAt(plain) < 128 && IN_PATH[path.charAt(plain)]) {
            plain++;
        }
        if (plain == path.length()) {
            return path;
        }
        StringBuilder out = new StringBuilder(path.length()).append(path, 0, plain);
        for (int i = plain; i < path.length(); i += path.charAt(i) == '%' ? 3 : 1) {
            if (path.charAt(i) == '%') {
                append(out, escapedAt(path, i), UNRESERVED);
            } else {
                append(out, path.charAt(i), IN_PATH);
            }
        }
        return out.toString();
    }

    private static String removeDotSegments(String path) {
        Deque<String> kept = new ArrayDeque<>();
        String[] segments = path.substring(1).split("/", -1);
        for (int i = 0; i < segments.length; i++) {
            String segment = segments[i];
            if (segment.equals("..") && kept.pollLast() == null) {
                throw new IllegalArgumentException("it climbs above the root");
            }
            if (!segment.equals(".") && !segment.equals("..")) {
                kept.add(segment);
            } else if (i == segments.length - 1) {
                kept.add("");
            }
        }
        return "/" + String.join("/", kept);
    }

    private static int escapedAt(String text, int percent) {
        if (percent + 2 >= text.length()
                || !HexFormat.isHexDigit(text.charAt(percent + 1))
                || !HexFormat.isHexDigit(text.charAt(percent + 2))) {
            throw new IllegalArgumentException("a percent sign is not followed by two hexadecimal digits");
        }
        return HexFormat.fromHexDigits(text, percent + 1, percent + 3);
    }

    private static void append(StringBuilder out, int octet, boolean[] allowed) {
        if (octet < 128 && allowed[octet]) {
            out.append((char) octet);
        } else {
            out.append('%').append(HEX.toHexDigits((byte) octet));
        }
    }

    private static boolean[] table(String marks) {
        boolean[] table = new boolean[128];
        for (char c = 0; c < 128; c++) {
            table[c] = Character.isLetterOrDigit(c) || marks.indexOf(c) >= 0;
        }
        return table;
    }
}
