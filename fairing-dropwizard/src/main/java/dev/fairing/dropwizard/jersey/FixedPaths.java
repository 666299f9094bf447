package dev.fairing.dropwizard.jersey;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The way to each route whose template has no variable, which is the same for every request and so is found once. */
final class FixedPaths {
    private final Node root;

    /** By path, with one for each of its HTTP methods. */
    private final Map<String, List<Lookup>> walks = new HashMap<>();

    FixedPaths(Node root, List<Destination> routes) {
        this.root = root;
        for (Destination route : routes) {
            String httpMethod = route.httpMethod();
            if (httpMethod != null && !route.template().contains("{")) {
                String path = route.template().isEmpty() ? "/" : route.template();
                walks.computeIfAbsent(path, unused -> new ArrayList<>()).add(new Lookup(root, httpMethod, path));
            }
        }
    }

    /** The result may be shared by many requests, and must not be changed. */
    Lookup walk(String httpMethod, String path) {
        List<Lookup> known = walks.get(path);
        for (int i = 0; known != null && i < known.size(); i++) {
            if (known.get(i).httpMethod.equals(httpMethod)) {
                return known.get(i);
            }
        }
        return new Lookup(root, httpMethod, path);
    }
}
