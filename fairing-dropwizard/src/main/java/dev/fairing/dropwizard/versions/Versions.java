package dev.fairing.dropwizard.versions;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.Jetty;
import org.glassfish.jersey.internal.Version;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether Fairing may serve with the Jetty and Jersey of this process. It stands in for parts of both, so a new
 * minor release could change what stock does without Fairing noticing. A later patch release is trusted if it still has all
 * that Fairing calls.
 */
public final class Versions {
    private static final Pattern NUMBERS = Pattern.compile("(\\d+\\.\\d+)\\.(\\d{1,6})\\b.*");

    /** The patch releases of one minor release that Fairing is tested with. */
    record Tested(String library, String line, int oldest, int newest) {
        @Override
        public String toString() {
            return "%s %s.%d to %s.%d".formatted(library, line, oldest, line, newest);
        }
    }

    static final Tested JETTY = new Tested("Jetty", "12.1", 9, 15);
    static final Tested JERSEY = new Tested("Jersey", "3.1", 11, 12);

    private Versions() {}

    /**
     * Why every request must be left to stock Dropwizard, if it must.
     *
     * @param roots the classes from which all of Fairing's code for Dropwizard is reached
     */
    public static Optional<String> objection(List<String> roots) {
        Supplier<Optional<String>> check = () -> new Links(Versions.class.getClassLoader()).firstBroken(roots);
        try {
            return objection(JETTY, Jetty.VERSION, check).or(() -> objection(JERSEY, Version.getVersion(), check));
        } catch (LinkageError | RuntimeException unknown) {
            return Optional.of("the versions of Jetty and Jersey cannot be checked: " + unknown);
        }
    }

    /** A jar that bundles its libraries may have lost their versions. The check of the links then decides alone. */
    static Optional<String> objection(Tested tested, @Nullable String version, Supplier<Optional<String>> brokenLink) {
        Matcher numbers = NUMBERS.matcher(String.valueOf(version));
        String start = "this is %s %s, and Fairing is tested with %s".formatted(tested.library, version, tested);
        if (numbers.matches()) {
            int patch = Integer.parseInt(numbers.group(2));
            if (!numbers.group(1).equals(tested.line) || patch < tested.oldest) {
                return Optional.of(start);
            }
            if (patch <= tested.newest) {
                return Optional.empty();
            }
        }
        return brokenLink.get().map(link -> start + ". " + link);
    }
}
