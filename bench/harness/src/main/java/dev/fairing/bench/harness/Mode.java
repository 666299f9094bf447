package dev.fairing.bench.harness;

import java.util.Locale;

/** Where the server and wrk may run. */
enum Mode {
    /** The server on one core and sized for one, wrk on another. */
    PINNED,
    /** Both on all cores. */
    UNPINNED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
