package dev.fairing.cli;

import dev.fairing.load.run.Figures;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import java.io.PrintWriter;

/** One line that is rewritten every second, on a terminal only. */
final class Progress {
    private static final String CLEAR = "\r\u001b[K";

    private final PrintWriter out;
    /** The launcher says, since Java cannot tell this of standard error. */
    private final boolean live = Boolean.getBoolean("fairing.terminal");

    Progress(PrintWriter out) {
        this.out = out;
    }

    void starting(Pace pace) {
        show(pace.warmUpSeconds() > 0 ? "Warming up for " + Figures.number(pace.warmUpSeconds()) + " s" : "Measuring");
    }

    void second(Pace pace, Measurement.Second second) {
        show((second.end() > pace.durationSeconds() + 0.5
                        ? "Waiting for replies"
                        : Figures.count(second.end()) + " of " + Figures.number(pace.durationSeconds()) + " s")
                + "   " + Figures.rate((double) second.ok() / second.length()) + " ok   "
                + Figures.count((double) second.failed()) + " failed   p99 "
                + Figures.millis(second.latencyMillis().p99()));
    }

    void show(String line) {
        if (live) {
            out.print(CLEAR + line);
            out.flush();
        }
    }

    void clear() {
        show("");
    }
}
