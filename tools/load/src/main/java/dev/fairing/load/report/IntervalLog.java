package dev.fairing.load.report;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** Keeps each second's latencies for HdrHistogram's tools, in nanoseconds. It grows on disk, not in memory. */
public final class IntervalLog implements AutoCloseable {
    private final Path file;
    private final PrintStream out;
    private final HistogramLogWriter writer;
    private boolean started;

    public IntervalLog(Path file) {
        this.file = file;
        try {
            out = new PrintStream(Files.newOutputStream(file), true, US_ASCII);
        } catch (IOException e) {
            throw new ToolException("Cannot write " + file, e);
        }
        writer = new HistogramLogWriter(out);
    }

    public void add(Histogram second) {
        if (!started) {
            started = true;
            writer.outputLogFormatVersion();
            writer.outputStartTime(second.getStartTimeStamp());
            writer.outputBaseTime(second.getStartTimeStamp());
            writer.setBaseTime(second.getStartTimeStamp());
            writer.outputLegend();
        }
        writer.outputIntervalHistogram(second);
    }

    @Override
    public void close() {
        out.close();
        if (out.checkError()) {
            throw new ToolException("Cannot write all of " + file + ".");
        }
    }
}
