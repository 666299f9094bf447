package dev.fairing.trial;

import dev.fairing.load.run.Pace;
import dev.fairing.reports.Spread;
import dev.fairing.trial.profile.Costs;
import java.util.List;
import java.util.Map;

/**
 * What the measuring part of a trial found.
 *
 * @param names of the requests, the most frequent first
 * @param rate of the paced slices
 * @param remainders by name, where the connector's CPU goes, the most frequent first. Empty if there is no profile.
 */
public record Speeds(
        Rounds stock,
        Rounds connector,
        List<String> names,
        double rate,
        Pace pace,
        Map<String, Costs> remainders,
        List<String> notes) {
    /** The connector's CPU for a request of this name. It is NaN if such requests were not measured alone. */
    double connectorMillisOf(String name) {
        List<Slice> slices = names.equals(List.of(name))
                ? connector.flatOut()
                : connector.alone().get(name);
        return slices == null
                ? Double.NaN
                : Spread.of(slices.stream().mapToDouble(Slice::cpuMillisEach)).median();
    }
}
