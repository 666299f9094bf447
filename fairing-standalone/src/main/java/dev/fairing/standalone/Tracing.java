package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.request.Reception;
import dev.fairing.standalone.reception.ServerSpans;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;

/**
 * Where a server's spans go. It needs {@code io.opentelemetry:opentelemetry-api}. It is a type of its own so that the
 * builder does not, which languages that call it by reflection would notice.
 */
public final class Tracing {
    private final OpenTelemetry telemetry;

    private Tracing(OpenTelemetry telemetry) {
        this.telemetry = telemetry;
    }

    /** To an SDK that the application has built. It closes that itself, for which {@code onStop} is the place. */
    public static Tracing with(OpenTelemetry telemetry) {
        return new Tracing(requireNonNull(telemetry, "telemetry"));
    }

    /** To the agent. */
    static Tracing global() {
        return new Tracing(GlobalOpenTelemetry.get());
    }

    Reception reception(String basePath) {
        return new ServerSpans(telemetry, basePath);
    }
}
