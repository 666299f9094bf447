package dev.fairing.load.verdict;

import static dev.fairing.reports.Figures.bytes;
import static dev.fairing.reports.Figures.count;
import static dev.fairing.reports.Figures.counts;
import static dev.fairing.reports.Figures.millis;
import static dev.fairing.reports.Figures.number;
import static dev.fairing.reports.Figures.percent;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import java.util.ArrayList;
import java.util.List;

/** What may make a run's figures mislead, whatever the verdict. */
public final class Caveats {
    private Caveats() {}

    public static List<String> of(Evidence run) {
        Measurement measured = run.measured();
        List<String> caveats = new ArrayList<>();
        if (measured.interrupted()) {
            caveats.add("The run was interrupted, and covers " + number(measured.elapsedSeconds()) + " s.");
        }
        if (run.pace().closedLoop()) {
            caveats.add(
                    "These latencies are closed-loop: a slow reply delays the next request, so stalls are under-counted. Give --rate to measure latency.");
        } else if (measured.fellBehind()) {
            caveats.add(
                    "The offered rate was not held, so latency is mostly queueing and would grow with a longer run.");
        }
        if (run.lagged(2) || measured.sendLagMillis().p50() > 1) {
            caveats.add("The generator itself sent late, by "
                    + millis(measured.sendLagMillis().p99()) + " at p99. That lag is part of the latency above.");
        }
        long full = run.window().stream().filter(run.generatorFull()).count();
        if (full > 0 && !run.pace().closedLoop()) {
            caveats.add("The generator was short of CPU in " + count((double) full) + " of "
                    + count(run.window().size())
                    + " seconds. The time that replies then waited to be read is part of the latency above.");
        }
        long unanswered = measured.failures().timeout()
                + measured.failures().unfinished()
                + measured.failures().unsent();
        if (unanswered > 0) {
            caveats.add(
                    count((double) unanswered)
                            + " requests got no reply. Each counts for as long as it was waited for, so the true latency is higher.");
        }
        if (measured.failures().error() > 0) {
            caveats.add(
                    "Latency includes the errors, which may be quicker than real replies. The achieved rate does not.");
        }
        if (!measured.connectFailures().isEmpty()) {
            caveats.add("Some attempts to connect failed: " + counts(measured.connectFailures(), 2) + ".");
        }
        if (run.uncompressed()) {
            caveats.add("Replies of " + bytes(run.bodyBytesEach()) + " came uncompressed.");
        }
        if (run.mean(Gauge.SERVER_THROTTLED) >= 0.01) {
            caveats.add("The server was throttled: it used up its CPU quota, and " + run.throttling() + ".");
        }
        if (run.mean(Gauge.HOST_STEAL) > 0.1) {
            caveats.add("The hypervisor took " + percent(run.mean(Gauge.HOST_STEAL)) + " of this machine's CPU.");
        }
        if (run.mean(Gauge.HOST_MEMORY) > 0.95 || run.mean(Gauge.SERVER_HOST_MEMORY) > 0.95) {
            caveats.add("A machine had under 5% of its memory left, and may have been paging.");
        }
        return caveats;
    }
}
