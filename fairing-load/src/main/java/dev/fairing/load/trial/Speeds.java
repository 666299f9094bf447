package dev.fairing.load.trial;

import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Profile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the measuring part of a trial found.
 *
 * @param names of the requests, the most frequent first
 * @param rate of the paced slices
 * @param profile of the connector's copy, if it could be made
 */
public record Speeds(
        Rounds stock,
        Rounds connector,
        List<String> names,
        double rate,
        Pace pace,
        @Nullable Profile profile,
        List<String> notes) {}
