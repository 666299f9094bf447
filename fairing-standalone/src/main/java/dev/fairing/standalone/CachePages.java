package dev.fairing.standalone;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.routes.RouteFigures;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.shaded.io.netty.handler.codec.http.QueryStringDecoder;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.Objects;

/** The admin port's pages for the reply cache. They have the same paths as in Dropwizard. */
record CachePages(CachedRoutes cache) {
    static final String DROP = "/tasks/" + CachedRoutes.DROP_TASK;

    void figures(Exchange exchange) {
        Object page = Map.of(
                "cache", cache.figures().stream().map(RouteFigures::asEntry).toList());
        Pages.send(
                exchange,
                200,
                MediaType.APPLICATION_JSON,
                new ObjectMapper().valueToTree(page).toPrettyString());
    }

    void drop(Exchange exchange) {
        try {
            String query = Objects.requireNonNullElse(exchange.query(), "");
            Pages.send(
                    exchange,
                    200,
                    Pages.TEXT,
                    cache.dropAsAsked(new QueryStringDecoder(query, false).parameters()) + "\n");
        } catch (IllegalArgumentException e) {
            ErrorReplies.send(exchange, 400, String.valueOf(e.getMessage()));
        }
    }
}
