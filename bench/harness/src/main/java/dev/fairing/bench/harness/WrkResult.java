package dev.fairing.bench.harness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What wrk counted.
 *
 * @param requests those whose reply arrived whole
 * @param badStatuses replies with a status of 400 or more
 */
record WrkResult(long requests, long micros, long p50Micros, long p99Micros, long badStatuses, long socketErrors) {
    /** Makes wrk print exact figures, where its own summary rounds them. */
    static final String SCRIPT = """
            function done(summary, latency)
              local e = summary.errors
              io.write(string.format("result %.0f %.0f %.0f %.0f %.0f %.0f\\n", summary.requests, summary.duration,
                latency:percentile(50), latency:percentile(99), e.status, e.connect + e.read + e.write + e.timeout))
            end
            """;

    private static final Pattern LINE = Pattern.compile("^result" + " (\\d{1,18})".repeat(6) + "$", Pattern.MULTILINE);

    static WrkResult parse(String output) {
        Matcher line = LINE.matcher(output);
        if (!line.find()) {
            throw new BenchFailure("wrk gave no result. It printed:\n" + output);
        }
        return new WrkResult(
                field(line, 1), field(line, 2), field(line, 3), field(line, 4), field(line, 5), field(line, 6));
    }

    double rate() {
        return requests * 1e6 / micros;
    }

    private static long field(Matcher line, int index) {
        return Long.parseLong(line.group(index));
    }
}
