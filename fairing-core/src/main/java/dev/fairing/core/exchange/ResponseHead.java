package dev.fairing.core.exchange;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The status and headers of a reply, checked so that no text in them can split or forge a header. It is immutable, so
 * one head can serve many replies.
 *
 * <p>Framing belongs to the transport: Transfer-Encoding is dropped, and Content-Length is kept apart as {@link
 * #declaredLength}.
 */
public final class ResponseHead {
    private static final boolean[] IN_TOKEN = new boolean[128];

    static {
        for (char c = 0; c < IN_TOKEN.length; c++) {
            IN_TOKEN[c] = Character.isLetterOrDigit(c) || "!#$%&'*+-.^_`|~".indexOf(c) >= 0;
        }
    }

    private final int status;
    private final @Nullable String reason;
    private final String[] fields;
    private final long declaredLength;

    /**
     * @param reason the reason phrase, or null for the usual one
     * @param namesAndValues each name followed by one value. In a value, a control character or one outside
     *     ISO-8859-1 becomes a space.
     * @throws IllegalArgumentException if the status is not a final one, a name is not a token or a length is no number
     */
    public ResponseHead(int status, @Nullable String reason, List<String> namesAndValues) {
        this(status, reason, namesAndValues, false);
    }

    /**
     * Like the constructor, but mends a name that is not a token as Jetty does. A character that could end the name becomes a full stop.
     */
    public static ResponseHead mended(int status, @Nullable String reason, List<String> namesAndValues) {
        return new ResponseHead(status, reason, namesAndValues, true);
    }

    private ResponseHead(int status, @Nullable String reason, List<String> namesAndValues, boolean mendsNames) {
        if (status < 200 || status > 999) {
            throw new IllegalArgumentException("A reply's status must be from 200 to 999, not " + status);
        }
        String[] kept = new String[namesAndValues.size()];
        int count = 0;
        long length = -1;

        for (int i = 0; i < kept.length; i += 2) {
            String name = namesAndValues.get(i);
            String value = namesAndValues.get(i + 1);
            if (name.equalsIgnoreCase("Content-Length")) {
                length = Long.parseLong(value.trim());
            } else if (!name.equalsIgnoreCase("Transfer-Encoding")) {
                kept[count++] = mendsNames ? mendName(name) : checkName(name);
                kept[count++] = asFieldText(value);
            }
        }
        this.status = status;
        this.reason = reason == null ? null : asFieldText(reason);
        this.fields = count == kept.length ? kept : Arrays.copyOf(kept, count);
        this.declaredLength = length;
    }

    private ResponseHead(ResponseHead other, String[] fields, long declaredLength) {

        this.status = other.status;
        this.reason = other.reason;
        this.fields = fields;
        this.declaredLength = declaredLength;
    }

    public ResponseHead withLength(long length) {
        return new ResponseHead(this, fields, length);
    }

    /** Adds headers, except those whose name it has already. Vary is a list, and is added in any case. */
    public ResponseHead withDefaults(List<String> namesAndValues) {
        String[] all = Arrays.copyOf(fields, fields.length + namesAndValues.size());
        int count = fields.length;
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            String name = namesAndValues.get(i);
            if (name.equals("Vary") || header(name) == null) {
                all[count++] = checkName(name);
                all[count++] = asFieldText(namesAndValues.get(i + 1));
            }
        }
        return new ResponseHead(this, count == all.length ? all : Arrays.copyOf(all, count), declaredLength);
    }

    public static ResponseHead of(int status, String... namesAndValues) {
        return new ResponseHead(status, null, Arrays.asList(namesAndValues));
    }

    public int status() {
        return status;
    }

    public @Nullable String reason() {
        return reason;
    }

    /** The Content-Length that the application gave, or a negative number. */
    public long declaredLength() {
        return declaredLength;
    }

    /** Whether the status lets a reply have a body (RFC 9110, 6.4.1). */
    public boolean allowsBody() {
        return status != 204 && status != 304;
    }

    public int size() {
        return fields.length / 2;
    }

    public String name(int index) {
        return fields[2 * index];
    }

    public String value(int index) {
        return fields[2 * index + 1];
    }

    /** The first value of a header, whose name is matched in any letter case. */
    public @Nullable String header(String name) {
        for (int i = 0; i < fields.length; i += 2) {
            if (fields[i].equalsIgnoreCase(name)) {
                return fields[i + 1];
            }
        }
        return null;
    }

    private static boolean isToken(String name) {
        boolean token = !name.isEmpty();
        for (int i = 0; token && i < name.length(); i++) {
            char c = name.charAt(i);
            token = c < IN_TOKEN.length && IN_TOKEN[c];
        }
        return token;
    }

    /** A space at either end could make a lenient reader take the name for one that frames the reply. */
    private static String mendName(String name) {
        return isToken(name) ? name : name.replaceAll("^ | $|^$|:|[^ -~\\xa0-\\xff]", ".");
    }

    private static String checkName(String name) {
        if (!isToken(name)) {
            throw new IllegalArgumentException("'" + asFieldText(name) + "' cannot be the name of a response header");
        }
        return name;
    }

    private static String asFieldText(String text) {
        char[] repaired = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < ' ' && c != '\t') || c == 0x7f || c > 0xff) {
                repaired = repaired == null ? text.toCharArray() : repaired;
                repaired[i] = ' ';
            }
        }
        return repaired == null ? text : new String(repaired);
    }
}
