package dev.fairing.standalone.reception;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.routing.HeaderLists;
import dev.fairing.netty.request.Reception;
import dev.fairing.netty.request.Visit;
import dev.fairing.netty.request.WireExchange;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one span of each request, with the names of OpenTelemetry's conventions for HTTP servers. */
public final class ServerSpans implements Reception {
    /** A client can send any method, and a span's name must be one of a few. */
    private static final Set<String> METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT");

    private static final TextMapGetter<WireExchange> HEADERS = new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // Earlier versions of the API, and some propagators, need it.
        public Iterable<String> keys(WireExchange exchange) {
            Set<String> names = new LinkedHashSet<>();
            exchange.forEachHeader((name, value) -> names.add(name.toLowerCase(Locale.ROOT)));
            return names;
        }

        @Override
        public @Nullable String get(@Nullable WireExchange exchange, String name) {
            return exchange == null ? null : HeaderLists.join(exchange.headers(name));
        }
    };

    private final Tracer tracer;
    private final TextMapPropagator propagator;
    private final String basePath;

    public ServerSpans(OpenTelemetry telemetry, String basePath) {
        this.tracer = telemetry.getTracer("dev.fairing.standalone");
        this.propagator = telemetry.getPropagators().getTextMapPropagator();
        this.basePath = basePath;
    }

    @Override
    public void receive(WireExchange exchange, Visit visit) {
        boolean known = METHODS.contains(exchange.method());
        String name = known ? exchange.method() : "HTTP";
        Context parent = propagator.extract(Context.root(), exchange, HEADERS);
        SpanBuilder builder = tracer.spanBuilder(name)
                .setParent(parent)
                .setSpanKind(SpanKind.SERVER)
                .setAttribute("http.request.method", known ? exchange.method() : "_OTHER")
                .setAttribute("url.scheme", exchange.scheme())
                .setAttribute("url.path", exchange.path())
                .setAttribute(
                        "client.address",
                        requireNonNullElse(visit.client(), exchange.peer().remoteAddress()))
                .setAttribute(
                        "network.protocol.version",
                        exchange.protocol().replace("HTTP/", "").replace("2.0", "2"));
        Optional.ofNullable(exchange.header("User-Agent"))
                .ifPresent(agent -> builder.setAttribute("user_agent.original", agent));
        Span span = builder.startSpan();
        Context context = parent.with(span);
        visit.surround(stretch -> {
            try (Scope unused = context.makeCurrent()) {
                stretch.run();
            }
        });
        if (span.getSpanContext().isValid()) {
            String traceId = span.getSpanContext().getTraceId();
            visit.inTrace(traceId);
            visit.surround(stretch -> LogContext.with("traceId", traceId, stretch));
        }
        visit.whenFinished(finished -> end(span, name, finished));
    }

    private void end(Span span, String name, FinishedExchange finished) {
        RouteName route = finished.route();
        if (route != null && route.template().startsWith("/")) {
            String template =
                    basePath.isEmpty() || !route.template().equals("/") ? basePath + route.template() : basePath;
            span.updateName(name + " " + template).setAttribute("http.route", template);
        }
        span.setAttribute("http.response.status_code", finished.status());
        if (finished.status() >= 500) {
            span.setStatus(StatusCode.ERROR).setAttribute("error.type", Integer.toString(finished.status()));
        }
        span.end();
    }
}
