package dev.fairing.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.vitals.Vitals;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the admin port serves. */
final class AdminPages implements ExchangeHandler {
    private static final Logger LOG = LoggerFactory.getLogger(AdminPages.class);
    private static final String TEXT = "text/plain;charset=utf-8";

    private final Map<String, HealthCheck> checks;
    private final Map<String, Consumer<Exchange>> pages = new TreeMap<>();
    private final @Nullable ExchangeHandler resources;

    AdminPages(
            Map<String, HealthCheck> checks,
            PrometheusMeterRegistry metrics,
            Vitals vitals,
            @Nullable ExchangeHandler resources) {
        this.resources = resources;
        this.checks = checks;
        pages.put(Vitals.PATH, exchange -> send(exchange, 200, "application/json", vitals.page()));
        pages.put("/healthcheck", this::health);
        pages.put(
                "/metrics",
                exchange -> send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape()));
        pages.put("/ping", exchange -> send(exchange, 200, TEXT, "pong\n"));
        String index = String.join("\n", pages.keySet()) + "\n";
        pages.put("/", exchange -> send(exchange, 200, TEXT, index));
    }

    @Override
    public void handle(Exchange exchange) {
        if (resources != null && !pages.containsKey(exchange.path())) {
            resources.handle(exchange);
            return;
        }
        if (!exchange.method().equals("GET") && !exchange.method().equals("HEAD")) {
            exchange.send(ResponseHead.of(405, "Allow", "GET,HEAD"), new byte[0], 0);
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
        ErrorReplies.send(exchange, 404, "The admin port serves " + String.join(", ", pages.keySet()));
    }

    private void health(Exchange exchange) {
        ObjectNode report = JsonNodeFactory.instance.objectNode();
        boolean healthy = true;
        for (Map.Entry<String, HealthCheck> check : checks.entrySet()) {
            ObjectNode line = report.putObject(check.getKey()).put("healthy", true);
            try {
                check.getValue().check();
            } catch (Exception | AssertionError e) {
                healthy = false;
                line.put("healthy", false).put("message", Objects.requireNonNullElse(e.getMessage(), e.toString()));
            }
        }
        send(exchange, healthy ? 200 : 500, "application/json", report.toString());
    }

    private static void send(Exchange exchange, int status, String type, String text) {
        byte[] body = text.getBytes(UTF_8);
        exchange.send(ResponseHead.of(status, "Content-Type", type, "Cache-Control", "no-store"), body, body.length);
    }
}
