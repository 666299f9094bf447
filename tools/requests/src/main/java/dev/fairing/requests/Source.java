package dev.fairing.requests;

import java.util.function.Predicate;

/** Where requests come from. */
public interface Source {
    /** Hears of the entries of a source, in their order. */
    interface Reader {
        /**
         * Returns false to stop the reading.
         *
         * @param done the share of the source that has been read, or NaN if its size is not known
         */
        boolean read(Entry entry, double done);
    }

    /** Gives every entry to the reader. A log is never held in memory as a whole. */
    Leftovers read(Reader reader);

    /** The entries that pass a test, to be drawn by weight. Of a long log it is a random sample. */
    Mix toMix(Predicate<Entry> wanted);

    /** The values that the entries use. */
    default Values values() {
        return Values.NONE;
    }
}
