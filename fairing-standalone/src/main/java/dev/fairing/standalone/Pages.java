package dev.fairing.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.vitals.Vitals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A few fixed pages, which is what the admin port and the probe port serve. */
final class Pages implements ExchangeHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
    static final String TEXT = "text/plain;charset=utf-8";

    private final String port;
    private final Map<String, Consumer<Exchange>> pages;
    private final @Nullable ExchangeHandler resources;

    private Pages(String port, Map<String, Consumer<Exchange>> pages, @Nullable ExchangeHandler resources) {
        this.port = port;
        this.pages = new TreeMap<>(pages);
        this.resources = resources;
    }

    static Pages ofProbePort(HealthPages health) {
        return new Pages("probe", health.probes(false), null);
    }

    /** @param resources those that the application has registered on the admin port */
    static Pages ofAdminPort(
            HealthPages health,
            Supplier<String> metrics,
            Vitals vitals,
            CachedRoutes cache,
            @Nullable ExchangeHandler resources) {
        Map<String, Consumer<Exchange>> pages = new TreeMap<>();
        // Below /healthcheck, so that they take no path from an application's own admin resources.
        health.probes(true).forEach((path, page) -> pages.put("/healthcheck" + path, page));
        pages.put("/healthcheck", health::healthCheck);
        pages.put(Vitals.PATH, exchange -> send(exchange, 200, "application/json", vitals.page()));
        pages.put(
                "/metrics", exchange -> send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.get()));
        pages.put("/ping", exchange -> send(exchange, 200, TEXT, "pong\n"));
        if (!cache.isEmpty()) {
            CachePages cachePages = new CachePages(cache);
            pages.put("/fairing", cachePages::figures);
            pages.put(CachePages.DROP, cachePages::drop);
        }
        String index = String.join("\n", pages.keySet()) + "\n";
        pages.put("/", exchange -> send(exchange, 200, TEXT, index));
        return new Pages("admin", pages, resources);
    }

    @Override
    public void handle(Exchange exchange) {
        if (resources != null && !pages.containsKey(exchange.path())) {
            resources.handle(exchange);
            return;
        }
        List<String> allowed = exchange.path().equals(CachePages.DROP) ? List.of("POST") : List.of("GET", "HEAD");
        if (!allowed.contains(exchange.method())) {
            exchange.send(ResponseHead.of(405, "Allow", String.join(",", allowed)), new byte[0], 0);
            return;
        }
        exchange.dispatch(() -> {
            try {
                pages.getOrDefault(exchange.path(), this::notFound).accept(exchange);
            } catch (RuntimeException | Error failure) {
                ErrorReplies.send(exchange, 500, ErrorReplies.logUnexpected(LOG, failure));
            }
        });
    }

    private void notFound(Exchange exchange) {
        ErrorReplies.send(exchange, 404, "The " + port + " port serves " + String.join(", ", pages.keySet()));
    }

    static void send(Exchange exchange, int status, String type, String text) {
        byte[] body = text.getBytes(UTF_8);
        exchange.send(ResponseHead.of(status, "Content-Type", type, "Cache-Control", "no-store"), body, body.length);
    }
}
