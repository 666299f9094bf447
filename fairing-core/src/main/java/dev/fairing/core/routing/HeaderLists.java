package dev.fairing.core.routing;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Headers whose value is a list (RFC 9110, 5.6.1). */
public final class HeaderLists {
    /** Browsers send about ten. The limit keeps the choice of a type cheap whatever a client sends. */
    private static final int MAX_ELEMENTS = 128;

    private HeaderLists() {}

    /**
     * Splits at the commas outside quotes, and leaves out empty elements.
     *
     * @throws IllegalArgumentException past 128 elements
     */
    public static List<String> split(String header) {
        List<String> elements = new ArrayList<>();
        boolean quoted = false;
        boolean escaped = false;
        int start = 0;
        for (int i = 0; i <= header.length(); i++) {
            if (i == header.length() || (header.charAt(i) == ',' && !quoted)) {
                String element = header.substring(start, i).trim();
                if (!element.isEmpty()) {
                    elements.add(element);
                }
                start = i + 1;
            } else {
                quoted ^= header.charAt(i) == '"' && !escaped;
                escaped = quoted && !escaped && header.charAt(i) == '\\';
            }
        }
        if (elements.size() > MAX_ELEMENTS) {
            throw new IllegalArgumentException("it has more than " + MAX_ELEMENTS + " elements");
        }
        return elements;
    }

    /** The lines of a header as one list, or null if there are none. */
    public static @Nullable String join(@Nullable List<String> lines) {
        if (lines == null || lines.isEmpty()) {
            return null;
        }
        return lines.size() == 1 ? lines.get(0) : String.join(",", lines);
    }
}
