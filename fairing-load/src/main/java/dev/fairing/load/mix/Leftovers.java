package dev.fairing.load.mix;

import dev.fairing.load.run.Figures;
import java.util.ArrayList;
import java.util.List;

/** What a source holds that gives no request, or that the user should know of. It keeps a count, and the first few. */
public final class Leftovers {
    private final List<String> notes = new ArrayList<>();
    private final List<String> shown = new ArrayList<>();
    private final String heading;
    private final int mostShown;
    private long count;

    /** @param heading such as "Lines of access.log that cannot be read" */
    Leftovers(String heading, int mostShown) {
        this.heading = heading;
        this.mostShown = mostShown;
    }

    void add(String which) {
        if (count++ < mostShown) {
            shown.add(which);
        }
    }

    void note(String sentence) {
        notes.add(sentence);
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
