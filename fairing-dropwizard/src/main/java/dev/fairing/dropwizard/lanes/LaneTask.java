package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Destination;
import io.dropwizard.servlets.tasks.Task;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The admin task that moves routes to Jersey and back while the service runs. A restart undoes it. */
public final class LaneTask extends Task {
    private static final Logger LOG = LoggerFactory.getLogger(LaneTask.class);

    private final Lanes lanes;

    public LaneTask(Lanes lanes) {
        super("fairing-lane");
        this.lanes = lanes;
    }

    @Override
    public void execute(Map<String, List<String>> parameters, PrintWriter output) {
        List<String> to = parameters.getOrDefault("to", List.of());
        List<String> names = parameters.getOrDefault("route", List.of());
        // A misspelt "route" would otherwise move every route.
        if (!Set.of("to", "route").containsAll(parameters.keySet())
                || to.size() != 1
                || !to.get(0).matches("(?i)jersey|fairing")) {
            throw new IllegalArgumentException(
                    "Give to=jersey or to=fairing, and route=ItemResource or route=ItemResource.find unless it is for all routes.");
        }
        boolean toJersey = to.get(0).equalsIgnoreCase("jersey");
        String moved = names.isEmpty() ? moveAll(toJersey) : move(names, toJersey);
        String result = "Moved to " + (toJersey ? "Jersey" : "Fairing") + ": " + moved;
        LOG.info("{}", result);
        output.println(result);
    }

    private String moveAll(boolean toJersey) {
        lanes.moveAll(toJersey);
        return "all routes";
    }

    private String move(List<String> names, boolean toJersey) {
        if (lanes.areAllMoved()) {
            throw new IllegalArgumentException("All routes have been moved to Jersey. Move them all back first.");
        }
        List<Destination> routes =
                names.stream().flatMap(name -> named(name).stream()).toList();
        routes.forEach(route -> route.move(toJersey));
        return routes.stream().map(Destination::name).distinct().sorted().collect(Collectors.joining(", "));
    }

    /** A full stop may stand for the #, which would end a URL. */
    private List<Destination> named(String given) {
        String name = given.strip().replace('.', '#');
        List<Destination> found = lanes.destinations().stream()
                .filter(route -> !route.isImplicit() && (route.name().replace('.', '#') + "#").startsWith(name + "#"))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    "No route has the name that was given. The page /fairing lists each as its target.");
        }
        return found;
    }
}
