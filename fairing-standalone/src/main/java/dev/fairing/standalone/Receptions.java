package dev.fairing.standalone;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.netty.request.Reception;
import dev.fairing.standalone.reception.Forwarding;
import dev.fairing.standalone.reception.RequestIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the steps that see each request before the engine. A server that uses none pays nothing for them. */
final class Receptions {
    private static final Logger LOG = LoggerFactory.getLogger(FairingServer.class);

    private Receptions() {}

    /** The proxy's word comes first, since the span records it. */
    static List<Reception> of(ServerBuilder settings, String basePath) {
        List<Reception> steps = new ArrayList<>();
        if (settings.trustedProxies != null) {
            steps.add(new Forwarding(
                    settings.trustedProxies,
                    requireNonNullElse(
                            settings.forwardedHeaders,
                            settings.proxyProtocol ? Set.of() : Set.of(Forwarding.FOR, Forwarding.PROTO))));
        }
        if (settings.requestIds) {
            steps.add(new RequestIds());
        }
        Tracing tracing = settings.tracing != null ? settings.tracing : ofAgent();
        if (tracing != null) {
            steps.add(tracing.reception(basePath));
        }
        if (settings.cors != null) {
            steps.add(new CorsReception(settings.cors, settings.requestIds ? List.of(RequestIds.HEADER) : List.of()));
        }
        return steps;
    }

    /** The agent cannot see Fairing's requests by itself. It takes over OpenTelemetry's API, if the application has that. */
    private static @Nullable Tracing ofAgent() {
        if (!Libraries.has("io.opentelemetry.javaagent.bootstrap.AgentInitializer")) {
            return null;
        }
        if (Libraries.has("io.opentelemetry.api.GlobalOpenTelemetry")) {
            return Tracing.global();
        }
        LOG.warn(
                "OpenTelemetry's agent is running, but requests will have no spans. Add io.opentelemetry:opentelemetry-api to the application's dependencies");
        return null;
    }
}
