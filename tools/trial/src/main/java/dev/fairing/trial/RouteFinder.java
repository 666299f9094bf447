package dev.fairing.trial;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the route of a request in the lane table. It is the one that spells out most of the request's path. */
final class RouteFinder {
    private static final Pattern MATRIX_PARAMETERS = Pattern.compile(";[^/]*");

    /** A parameter of a route's path, or the dots with which a locator's path ends. */
    private static final Pattern VARIABLE = Pattern.compile("\\{(?:[^{}]|\\{[^{}]*})*}|/\\.\\.\\.$");

    /** A log holds whatever anybody has sent, and a path of many more segments would be slow to match. */
    private static final int MAX_SEGMENTS = 64;

    private final Map<Route, Pattern> paths = new LinkedHashMap<>();

    RouteFinder(List<Route> routes) {
        routes.stream()
                .sorted(Comparator.comparingInt((Route route) ->
                                VARIABLE.matcher(route.path()).replaceAll("").length())
                        .reversed())
                .forEach(route -> paths.put(route, patternOf(route.path().replaceFirst("/$", ""))));
    }

    /** A parameter with an expression of its own is taken to match anything, and any other one segment. */
    private static Pattern patternOf(String path) {
        StringBuilder pattern = new StringBuilder();
        int done = 0;
        for (MatchResult variable : VARIABLE.matcher(path).results().toList()) {
            pattern.append(Pattern.quote(path.substring(done, variable.start())))
                    .append(variable.group().matches("\\{[^:]*") ? "[^/]+" : ".*");
            done = variable.end();
        }
        return Pattern.compile(pattern + Pattern.quote(path.substring(done)) + "/?");
    }

    Optional<Route> find(String method, String target) {
        String path = MATRIX_PARAMETERS.matcher(target.split("\\?", 2)[0]).replaceAll("");
        if (path.chars().filter(c -> c == '/').count() > MAX_SEGMENTS) {
            return Optional.empty();
        }
        return paths.entrySet().stream()
                .filter(route -> route.getKey().takes(method)
                        && route.getValue().matcher(path).matches())
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
