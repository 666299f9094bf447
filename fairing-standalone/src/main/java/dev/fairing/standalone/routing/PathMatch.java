package dev.fairing.standalone.routing;

import dev.fairing.core.routing.Segments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How far one request's path has been matched, and the variables found on the way. Values stay encoded. */
public final class PathMatch {
    private static final int[] NONE = {};

    private final String path;
    private int position;
    private int[] bounds = NONE;
    private int variables;
    private List<String> names = List.of();
    private int[] ends = new int[2];
    private int templates;

    /** @param path an encoded path that starts with a slash. Its matrix parameters take no part in matching. */
    public PathMatch(String path) {
        this.path = Segments.withoutMatrixParameters(path);
    }

    /** The path without matrix parameters. */
    public String path() {
        return path;
    }

    /** Names the variables that were found last. Only the chosen method knows their names. */
    public void name(List<String> found) {
        if (names.isEmpty()) {
            names = found;
        } else {
            names = new ArrayList<>(names);
            names.addAll(found);
        }
    }

    /** The variables named so far, from left to right. A name may repeat. */
    public List<String> names() {
        return names;
    }

    public String value(int variable) {
        return path.substring(start(variable), end(variable));
    }

    public int start(int variable) {
        return bounds[2 * variable];
    }

    public int end(int variable) {
        return bounds[2 * variable + 1];
    }

    /** Where each matched template ends in the path, from left to right. */
    public int[] templateEnds() {
        return Arrays.copyOf(ends, templates);
    }

    /** The number of the segment that holds the character before an offset, counted from 0. */
    public int segmentAt(int offset) {
        return (int) path.chars().limit(offset).filter(c -> c == '/').count() - 1;
    }

    /** Either the end of the path or the offset of a slash. */
    public int position() {
        return position;
    }

    void propose(int variable, int start, int end) {
        int slot = 2 * (variables + variable);
        if (slot >= bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * slot + 4);
        }
        bounds[slot] = start;
        bounds[slot + 1] = end;
    }

    void accept(int proposed, int newPosition) {
        variables += proposed;
        position = newPosition;
        if (templates == ends.length) {
            ends = Arrays.copyOf(ends, 2 * templates);
        }
        ends[templates++] = newPosition;
    }
}
