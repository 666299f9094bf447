package dev.fairing.trial;

import dev.fairing.load.run.Pace;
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
        List<String> notes) {}
