package dev.fairing.trial;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Request;
import dev.fairing.requests.client.Client;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * One row of the connector's lane table, as its admin page gives it.
 *
 * @param target its method, such as {@code ItemResource#list}
 * @param requests how many it has had, by the lane that they took
 */
public record Route(
        String method, String path, String target, String lane, List<Reason> reasons, Map<String, Long> requests) {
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

    /** How many of the routes that were reached have one of these requests. */
    static long countOf(List<Route> routes, List<Request> requests) {
        RouteFinder finder =
                new RouteFinder(routes.stream().filter(Route::wasReached).toList());
        return requests.stream()
                .flatMap(request -> finder.find(request.method(), request.target()).stream())
                .distinct()
                .count();
    }

    /** The name of its resource class. */
    String resource() {
        return target.split("#", 2)[0];
    }

    boolean takes(String asked) {
        return method.equals("*") || method.equals(asked) || (method.equals("GET") && asked.equals("HEAD"));
    }

    public boolean wasReached() {
        return requests.values().stream().anyMatch(count -> count > 0);
    }
}
