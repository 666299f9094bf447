package dev.fairing.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.reports.Figures;
import java.io.PrintWriter;

/** One line that is rewritten every second, on a terminal only. */
final class Progress {
    private static final String CLEAR = "\r\u001b[K";

    private static final int BAR = 30;

    private final PrintWriter out;
    /** The launcher says, since Java cannot tell this of standard error. */
    private final boolean live = Boolean.getBoolean("fairing.terminal");

    private long nextDrawing = System.nanoTime();
    private String lastStep = "";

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

    /** A step of a long job. Without a terminal, each new one gets a line, so that a CI log shows how far it got. */
    void step(String line) {
        String name = line.replaceFirst(":.*", "");
        if (!live && !name.equals(lastStep)) {
            out.println(name);
            out.flush();
        }
        lastStep = name;
        show(line);
    }

    /** A bar, which is drawn ten times a second at most. */
    void comparing(double done, long compared, long different) {
        if (live && System.nanoTime() - nextDrawing >= 0) {
            nextDrawing = System.nanoTime() + MILLISECONDS.toNanos(100);
            int filled = (int) Math.min(BAR, BAR * done);
            show((done >= 0
                            ? "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + (int) (100 * done) + "%   "
                            : "")
                    + Figures.count((double) compared) + " compared   " + Figures.count((double) different)
                    + " different");
        }
    }

    void show(String line) {
        if (live) {
            out.print(CLEAR + line);
            out.flush();
        }
    }

    /** A line that stays. An indented one belongs to the note before it. */
    void note(String line) {
        clear();
        out.println(Figures.printable(line.startsWith(" ") ? line : "Note: " + line));
        out.flush();
    }

    void clear() {
        show("");
    }
}
