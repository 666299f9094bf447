package dev.fairing.load.profile;

import dev.fairing.load.run.Profile;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each sampled stack to a layer. */
final class LayerShares {
    record Frame(String className, String method) {}

    private final Map<Layer, Map<Frame, Long>> samples = new EnumMap<>(Layer.class);
    private final Map<String, Optional<Layer>> layers = new HashMap<>();

    /**
     * The innermost frame with a layer decides, except that the libraries which a logger calls, such as Jackson for a
     * JSON log, work for the logger.
     *
     * @param stack the innermost frame first
     */
    void add(List<Frame> stack) {
        Layer found = Layer.OTHER;
        Frame at = stack.get(0);
        for (Frame frame : stack) {
            Layer layer = layers.computeIfAbsent(frame.className, name -> Optional.ofNullable(Layer.of(name)))
                    .orElse(null);
            if (layer != null
                    && (found == Layer.OTHER || (layer == Layer.LOGGING && !frame.method.equals("doFilter")))) {
                found = layer;
                at = frame;
            }
            if (layer == Layer.APPLICATION || layer == Layer.LOGGING) {
                break;
            }
        }
        samples.computeIfAbsent(found, unused -> new HashMap<>()).merge(at, 1L, Long::sum);
    }

    Profile toProfile(double kernelShare) {
        long total = samples.values().stream().mapToLong(LayerShares::sum).sum();
        return new Profile(
                total,
                kernelShare,
                samples.entrySet().stream()
                        .map(layer -> {
                            Frame hottest = Collections.max(layer.getValue().entrySet(), Map.Entry.comparingByValue())
                                    .getKey();
                            return new Profile.Share(
                                    layer.getKey().title(),
                                    (double) sum(layer.getValue()) / (double) total,
                                    hottest.className + "." + hottest.method);
                        })
                        .sorted(Comparator.comparingDouble(Profile.Share::share).reversed())
                        .toList());
    }

    private static long sum(Map<Frame, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
