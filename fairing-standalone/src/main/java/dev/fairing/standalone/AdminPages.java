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
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the admin port serves. */
final class AdminPages implements ExchangeHandler {
    private static final Logger LOG = LoggerFactory.getLogger(AdminPages.class);
    private static final Set<String> OWN = Set.of("/", "/ping", "/metrics", "/healthcheck", Vitals.PATH);
    private static final String TEXT = "text/plain;charset=utf-8";

    private final Map<String, HealthCheck> checks;
    private final PrometheusMeterRegistry metrics;
    private final Vitals vitals;
    private final @Nullable ExchangeHandler resources;

    AdminPages(
            Map<String, HealthCheck> checks,
            PrometheusMeterRegistry metrics,
            Vitals vitals,
            @Nullable ExchangeHandler resources) {
        this.resources = resources;
        this.vitals = vitals;
        this.checks = checks;
        this.metrics = metrics;
    }

    @Override
    public void handle(Exchange exchange) {
        if (resources != null && !OWN.contains(exchange.path())) {
            resources.handle(exchange);
            return;
        }
        if (!exchange.method().equals("GET") && !exchange.method().equals("HEAD")) {
            exchange.send(ResponseHead.of(405, "Allow", "GET,HEAD"), new byte[0], 0);
            return;
        }
        exchange.dispatch(() -> {
            try {
                switch (exchange.path()) {
                    case "/" -> send(exchange, 200, TEXT, Vitals.PATH + "\n/healthcheck\n/metrics\n/ping\n");
                    case "/ping" -> send(exchange, 200, TEXT, "pong\n");
                    case "/metrics" ->
                        send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape());
                    case Vitals.PATH -> send(exchange, 200, "application/json", vitals.page());
                    case "/healthcheck" -> health(exchange);
                    default ->
                        ErrorReplies.send(
                                exchange,
                                404,
                                "The admin port serves " + Vitals.PATH + ", /healthcheck, /metrics and /ping");
                }
            } catch (RuntimeException | Error failure) {
                ErrorReplies.send(exchange, 500, ErrorReplies.logUnexpected(LOG, failure));
            }
        });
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
