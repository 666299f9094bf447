package dev.fairing.requests;

import dev.fairing.requests.files.Item;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The request that is sent once to each server before the others.
 *
 * @param take by the name of each value, the place in the reply that holds it
 */
public record Login(Entry entry, Map<String, Place> take) {
    /** A place in a reply: a header's or cookie's name, or a JSON pointer. */
    public record Place(Part part, String name, String asWritten) {}

    public enum Part {
        BODY,
        HEADER,
        COOKIE
    }

    public static Place place(Item item) {
        String text = item.text("a value to take").strip();
        Matcher named = Pattern.compile("(?i)(header|cookie): ?(\\S+)").matcher(text);
        if (named.matches()) {
            return new Place(Part.valueOf(named.group(1).toUpperCase(Locale.ROOT)), named.group(2), text);
        }
        if (text.length() > 500 || !text.matches("\\$(\\.[^.\\[\\]]+|\\[\\d+])*")) {
            throw item.wrong(
                    "Cannot take '" + text
                            + "' from a reply. Write $.token for a field of its JSON, $ for its whole body, header:NAME or cookie:NAME.");
        }
        return new Place(
                Part.BODY,
                text.substring(1)
                        .replace("~", "~0")
                        .replace("/", "~1")
                        .replaceAll("[.\\[]", "/")
                        .replace("]", ""),
                text);
    }
}
