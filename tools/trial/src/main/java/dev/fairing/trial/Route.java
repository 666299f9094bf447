package dev.fairing.trial;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Request;
import dev.fairing.requests.client.Client;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One row of the connector's lane table, as its admin page gives it.
 *
 * @param requests how many it has had, by the lane that they took
 */
public record Route(String method, String path, String lane, List<Reason> reasons, Map<String, Long> requests) {
    /** Why a route is not on a faster lane, and what to change. */
    public record Reason(String reason, String remedy) {}

    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private record Table(List<Route> routes) {}

    static List<Route> read(Client admin) {
        try {
            return JSON.readValue(admin.read(admin.url().targetOf("fairing")), Table.class)
                    .routes();
        } catch (IOException e) {
            throw new ToolException("The admin page /fairing is no lane table", e);
        }
    }

    /** How many routes one of these requests belongs to. Each belongs to the route that spells out most of its path. */
    static long countOf(List<Route> routes, List<Request> requests) {
        Map<Route, Pattern> reached = new LinkedHashMap<>();
        routes.stream()
                .filter(Route::wasReached)
                .sorted(Comparator.comparingInt((Route route) ->
                                String.join("", route.literals()).length())
                        .reversed())
                .forEach(route -> reached.put(
                        route,
                        Pattern.compile(
                                route.literals().stream().map(Pattern::quote).collect(Collectors.joining(".*"))
                                        + "/?")));
        return requests.stream()
                .flatMap(request -> reached.entrySet().stream()
                        .filter(route -> route.getKey().takes(request.method())
                                && route.getValue()
                                        .matcher(request.target().replaceAll(";[^/]*", ""))
                                        .matches())
                        .limit(1))
                .map(Map.Entry::getKey)
                .distinct()
                .count();
    }

    /** The parts of the path between its parameters. A locator's ends with one for the rest. */
    private List<String> literals() {
        return List.of(path.replaceFirst("/$", "").split("\\{(?:[^{}]|\\{[^{}]*})*}|/\\.\\.\\.$", -1));
    }

    private boolean takes(String asked) {
        return method.equals("*") || method.equals(asked) || (method.equals("GET") && asked.equals("HEAD"));
    }

    public boolean wasReached() {
        return requests.values().stream().anyMatch(count -> count > 0);
    }
}
