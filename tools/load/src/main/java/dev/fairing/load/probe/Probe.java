package dev.fairing.load.probe;

import dev.fairing.load.run.Gauge;

/** A source of gauges. One thread at a time reads it. */
public interface Probe {
    /**
     * Reads levels as they are, and rates since the last call. NaN is for what it cannot tell.
     *
     * @throws ToolException if the source is out of reach
     */
    void read(Readings into);

    /** Takes the gauges of one sample. */
    interface Readings {
        void put(Gauge gauge, double value);
    }
}
