package dev.fairing.trial;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the route of a request in the lane table. It is the one that spells out most of the request's path. */
final class RouteFinder {
    private static final Pattern MATRIX_PARAMETERS = Pattern.compile(";[^/]*");

    private final Map<Route, Pattern> paths = new LinkedHashMap<>();

    RouteFinder(List<Route> routes) {
        routes.stream()
                .sorted(Comparator.comparingInt((Route route) ->
                                String.join("", route.literals()).length())
                        .reversed())
                .forEach(route -> paths.put(
                        route,
                        Pattern.compile(
                                route.literals().stream().map(Pattern::quote).collect(Collectors.joining(".*"))
                                        + "/?")));
    }

    Optional<Route> find(String method, String target) {
        String path = MATRIX_PARAMETERS.matcher(target.split("\\?", 2)[0]).replaceAll("");
        return paths.entrySet().stream()
                .filter(route -> route.getKey().takes(method)
                        && route.getValue().matcher(path).matches())
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
