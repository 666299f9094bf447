package dev.fairing.standalone;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.core.exchange.Exchange;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pages that report on health checks, and which checks each of them runs. */
@SuppressWarnings("FutureReturnValueIgnored")
final class HealthPages implements AutoCloseable {
    /** What the server itself knows of its state. Unlike a check, it is read at once and cannot hang. */
    record Own(
            Supplier<Optional<String>> notServing,
            Supplier<Optional<String>> stuck,
            @Nullable Supplier<Optional<String>> log) {}

    private final Own own;
    private final CheckRunner checks;
    private final Set<String> all;
    private final Set<String> liveness;

    HealthPages(ServerBuilder settings, Own own) {
        this.own = own;
        this.all = Set.copyOf(settings.healthChecks.keySet());
        this.liveness = Set.copyOf(settings.livenessChecks);
        this.checks = new CheckRunner(Map.copyOf(settings.healthChecks), settings.healthCheckTimeout);
    }

    /** @param withMessages false for a port that anyone may reach, since a message may name a host or a user */
    Map<String, Consumer<Exchange>> probes(boolean withMessages) {
        return Map.of(
                "/live",
                exchange -> answer(exchange, true, 503, withMessages),
                "/ready",
                exchange -> answer(exchange, false, 503, withMessages));
    }

    void healthCheck(Exchange exchange) {
        answer(exchange, false, 500, true);
    }

    /** A server that is stopping, or whose database is away, is still alive: a restart would not help it. */
    private void answer(Exchange exchange, boolean onlyLiveness, int failure, boolean withMessages) {
        checks.run(onlyLiveness ? liveness : all).thenAccept(faults -> {
            faults.put(
                    ServerBuilder.SERVER_CHECK,
                    onlyLiveness ? own.stuck.get() : own.notServing.get().or(own.stuck));
            if (!onlyLiveness && own.log != null) {
                faults.put(ServerBuilder.LOG_CHECK, own.log.get());
            }
            ObjectNode report = JsonNodeFactory.instance.objectNode();
            faults.forEach((name, fault) -> {
                ObjectNode line = report.putObject(name).put("healthy", fault.isEmpty());
                fault.filter(message -> withMessages).ifPresent(message -> line.put("message", message));
            });
            Pages.send(
                    exchange,
                    faults.values().stream().allMatch(Optional::isEmpty) ? 200 : failure,
                    "application/json",
                    report.toString());
        });
    }

    @Override
    public void close() {
        checks.close();
    }
}
