package dev.fairing.verify;

import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * One thing in which the two replies to a request are not alike.
 *
 * @param place "status", "body", "header " and a name, or a JSON path
 * @param what how they differ there, or why that is ignored
 * @param alike whether the two values are of one kind, so that noise which is known for this place could explain them
 * @param values gives what to show, with its secrets masked. It is called only for the first finding of its kind
 */
record Finding(boolean ignored, String place, String what, boolean alike, Supplier<Shown> values) {
    private static final Pattern INDEX = Pattern.compile("\\[\\d+]");

    record Shown(String baseline, String candidate) {}

    boolean isHeader() {
        return place.startsWith("header ");
    }

    /** The same for all elements of an array. */
    String generalPlace() {
        return place.indexOf('[') < 0 ? place : INDEX.matcher(place).replaceAll("[*]");
    }

    Finding ignoredAs(String why) {
        return new Finding(true, place, why, alike, values);
    }
}
