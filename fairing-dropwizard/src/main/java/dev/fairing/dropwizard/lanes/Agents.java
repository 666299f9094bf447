package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Obstacle;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipFile;
import org.slf4j.Logger;

/**
 * The Java agents of this process, and the lane that the operator has asked for. An agent sees a request only if it
 * passes the methods of Jetty and Jersey that the agent has changed, so each agent limits what a lane may skip.
 */
public final class Agents {
    private static final String LANE = "fairing.lane";
    private static final String OPTION = "-javaagent:";

    // An agent puts these on the boot class path, and so do the builds of it that vendors ship.
    private static final String OPEN_TELEMETRY = "io/opentelemetry/javaagent/bootstrap/AgentInitializer.class";
    private static final String DATADOG = "datadog/trace/bootstrap/Agent.class";

    private final boolean openTelemetry = isLoaded(OPEN_TELEMETRY);
    private final boolean datadog = isLoaded(DATADOG);
    private final Lane fastest = laneNamed(System.getProperty(LANE, Lane.DIRECT.label()));

    private static boolean isLoaded(String classFile) {
        try {
            Class.forName(classFile.replace(".class", "").replace('/', '.'), false, null);
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static Lane laneNamed(String name) {
        return Arrays.stream(Lane.values())
                .filter(lane -> lane.label().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "-D" + LANE + " is '" + name + "'. Use direct, filtered or jersey."));
    }

    /** Whether requests must pass the methods at which a known agent names their spans. */
    public boolean isTracing() {
        return openTelemetry || datadog;
    }

    /** What a direct route passes because of an agent. */
    List<String> names() {
        return openTelemetry ? List.of("the hooks of OpenTelemetry's agent") : List.of();
    }

    /** What keeps every request off the direct lane. */
    List<Obstacle> againstDirectLane() {
        List<Obstacle> found = new ArrayList<>();
        if (datadog) {
            found.add(new Obstacle(
                    "Datadog's agent, which begins its spans in Jetty's HTTP channel",
                    "Send traces to Datadog with OpenTelemetry's agent, which keeps the direct lane."));
        }
        if (fastest == Lane.FILTERED) {
            found.add(flag());
        }
        return found;
    }

    /** What keeps every request on Jersey. */
    List<Obstacle> againstEngine() {
        List<Obstacle> found = new ArrayList<>();
        if (datadog && (isOnInDatadog("appsec") || isOnInDatadog("iast"))) {
            found.add(new Obstacle(
                    "Datadog's security checks are on, and they watch Jersey's own code",
                    "Turn them off if the service does not need them."));
        }
        if (fastest == Lane.JERSEY) {
            found.add(flag());
        }
        return found;
    }

    private Obstacle flag() {
        return new Obstacle("-D" + LANE + " is " + fastest.label(), "Remove that flag.");
    }

    private static boolean isOnInDatadog(String product) {
        String variable = System.getenv("DD_" + product.toUpperCase(Locale.ROOT) + "_ENABLED");
        String value = System.getProperty("dd." + product + ".enabled", variable);
        return "true".equalsIgnoreCase(value) || "1".equals(value);
    }

    /** Names each agent that Fairing has not been tested with, unless the most compatible lane is taken already. */
    public void warnOfUnknown(Logger log) {
        if (fastest == Lane.JERSEY) {
            return;
        }
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith(OPTION))
                // What follows the path are the agent's options, which may hold a secret.
                .map(argument -> argument.substring(OPTION.length()).split("=", 2)[0])
                .filter(jar -> !isKnown(jar))
                .forEach(jar -> log.warn(
                        "Fairing does not know the Java agent {}. If it watches requests in Jetty or Jersey, it may miss them. With -D{}=jersey every request passes both.",
                        jar,
                        LANE));
    }

    private static boolean isKnown(String path) {
        try (ZipFile jar = new ZipFile(path)) {
            return jar.getEntry(OPEN_TELEMETRY) != null || jar.getEntry(DATADOG) != null;
        } catch (IOException unreadable) {
            return false;
        }
    }
}
