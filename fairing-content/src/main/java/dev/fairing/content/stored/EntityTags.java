package dev.fairing.content.stored;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lists of tags in If-Match and If-None-Match. */
public final class EntityTags {
    private static final Pattern TAG = Pattern.compile("(W/)?\"[^\"]*\"");

    private EntityTags() {}

    /**
     * Whether a header names a tag. Our tags hold no comma, so one inside another tag does no harm.
     *
     * @param tag strong, with its quotes
     */
    public static boolean lists(String header, String tag, boolean weakToo) {
        return Stream.of(header.split(",", -1))
                .map(String::strip)
                .anyMatch(sent -> sent.equals("*") || sent.equals(tag) || (weakToo && sent.equals("W/" + tag)));
    }

    /** Whether a header is a star, or one or more tags in quotes. */
    public static boolean isWellFormed(String header) {
        return header.strip().equals("*")
                || (header.contains("\"") && TAG.matcher(header).replaceAll("").matches("[\\s,]*"));
    }
}
