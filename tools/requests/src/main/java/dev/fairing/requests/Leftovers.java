package dev.fairing.requests;

import dev.fairing.reports.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a source holds that gives no request, or that the user should know of. It keeps a count, and the first few. */
public final class Leftovers {
    private final List<String> notes = new ArrayList<>();
    private final List<String> shown = new ArrayList<>();
    private final String heading;
    private final int mostShown;
    private long count;
    private long routes;
    private @Nullable String doubt;

    /** @param heading such as "Lines of access.log that cannot be read" */
    public Leftovers(String heading, int mostShown) {
        this.heading = heading;
        this.mostShown = mostShown;
    }

    public void add(String which) {
        if (count++ < mostShown) {
            shown.add(which);
        }
    }

    /** Adds a route that gets no request at all. */
    public void addRoute(String which) {
        routes++;
        add(which);
    }

    public void note(String sentence) {
        notes.add(sentence);
    }

    /** Says that so much is left over that the rest cannot stand for the source. */
    public void doubt(String sentence) {
        doubt = sentence;
    }

    public Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }

    public long count() {
        return count;
    }

    public long routes() {
        return routes;
    }

    /** Lines for the user. Those that belong to the line before are indented. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(notes);
        if (count > 0) {
            lines.add(heading + ": " + Figures.count((double) count)
                    + (count > mostShown ? ", of which these are the first" : ""));
            shown.forEach(which -> lines.add("  " + which));
        }
        return lines;
    }
}
