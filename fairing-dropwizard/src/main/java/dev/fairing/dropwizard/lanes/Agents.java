package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Obstacle;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * The Java agents of this process, and the lane that the operator has asked for. An agent sees a request only if it
 * passes the methods of Jetty and Jersey that the agent has changed, so each agent limits what a lane may skip.
 */
public final class Agents {
    private static final String LANE = "fairing.lane";
    private static final String VOUCHED = "fairing.harmlessAgents";
    private static final String OPTION = "-javaagent:";

    // An agent puts these on the boot class path, and so do the builds of it that vendors ship.
    private static final String OPEN_TELEMETRY = "io/opentelemetry/javaagent/bootstrap/AgentInitializer.class";
    private static final String DATADOG = "datadog/trace/bootstrap/Agent.class";

    private static final String OWN = "dev/fairing/agent/FairingAgent.class";

    private final boolean openTelemetry = isLoaded(OPEN_TELEMETRY);
    private final boolean datadog = isLoaded(DATADOG);
    private final Lane fastest = laneNamed(System.getProperty(LANE, Lane.DIRECT.label()));

    private final List<String> unknown = unknownAgents();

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
        if (datadog && mayDatadogCheckSecurity()) {
            found.add(new Obstacle(
                    "Datadog's security checks may be on, and they watch Jersey's own code",
                    "Set -Ddd.appsec.enabled=false and leave IAST off, if the service does not need them."));
        }
        unknown.forEach(jar -> found.add(new Obstacle(
                "the Java agent " + jar + ", which may watch Jetty or Jersey",
                "If it does not, name it in -D" + VOUCHED + "=" + jar + ".")));
        if (fastest == Lane.JERSEY) {
            found.add(flag());
        }
        return found;
    }

    /** Datadog's service can turn AppSec on in a running process, unless that has said no or takes no remote settings. */
    private static boolean mayDatadogCheckSecurity() {
        return isInDatadog("appsec", "true", "1")
                || isInDatadog("iast", "true", "1")
                || !(isInDatadog("appsec", "false", "0") || isInDatadog("remote_config", "false", "0"));
    }

    private Obstacle flag() {
        return new Obstacle("-D" + LANE + " is " + fastest.label(), "Remove that flag.");
    }

    private static boolean isInDatadog(String product, String word, String digit) {
        String variable = System.getenv("DD_" + product.toUpperCase(Locale.ROOT) + "_ENABLED");
        String value = System.getProperty("dd." + product + ".enabled", variable);
        return word.equalsIgnoreCase(value) || digit.equals(value);
    }

    /** The file names of the agents that Fairing has not been tested with, and that the operator has not vouched for. */
    private static List<String> unknownAgents() {
        List<String> vouched = Arrays.stream(System.getProperty(VOUCHED, "").split(",", -1))
                .map(String::strip)
                .filter(start -> !start.isEmpty())
                .toList();
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith(OPTION))
                // What follows the path are the agent's options, which may hold a secret.
                .map(argument -> argument.substring(OPTION.length()).split("=", 2)[0])
                .filter(jar -> !isKnown(jar))
                .map(jar -> new File(jar).getName())
                .filter(name -> vouched.stream().noneMatch(name::startsWith))
                .toList();
    }

    private static boolean isKnown(String path) {
        try (ZipFile jar = new ZipFile(path)) {
            return Stream.of(OPEN_TELEMETRY, DATADOG, OWN).anyMatch(entry -> jar.getEntry(entry) != null);
        } catch (IOException unreadable) {
            return false;
        }
    }
}
