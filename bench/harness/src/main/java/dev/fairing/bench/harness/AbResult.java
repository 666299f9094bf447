package dev.fairing.bench.harness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What ApacheBench counted. */
record AbResult(long requests, double seconds, long keptAlive, long badStatuses, long failed, long p99Millis) {
    static AbResult parse(String output) {
        if (!output.contains("Complete requests:")) {
            throw new BenchFailure("ab gave no result. It printed:\n" + output);
        }
        return new AbResult(
                (long) field(output, "Complete requests"),
                field(output, "Time taken for tests"),
                (long) field(output, "Keep-Alive requests"),
                (long) field(output, "Non-2xx responses"),
                (long) field(output, "Failed requests"),
                (long) field(output, " +99%"));
    }

    /** ab leaves out some counts that are 0. */
    private static double field(String output, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + ":?\\s+([\\d.]+)").matcher(output);
        return line.find() ? Double.parseDouble(line.group(1)) : 0;
    }

    double rate() {
        return (double) requests / seconds;
    }
}
