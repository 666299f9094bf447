package dev.fairing.load.trial;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fairing.load.http.Client;
import dev.fairing.load.run.LoadException;
import java.util.List;
import java.util.Map;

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
        } catch (JsonProcessingException e) {
            throw new LoadException("The admin page /fairing is no lane table", e);
        }
    }

    public boolean wasReached() {
        return requests.values().stream().anyMatch(count -> count > 0);
    }
}
