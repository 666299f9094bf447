package dev.fairing.standalone;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets a builder from environment variables. Each is named after the builder's method, as FAIRING_MAX_WORKERS is. */
final class EnvironmentSettings {
    private static final String PREFIX = "FAIRING_";
    /** Kubernetes makes the first kind for a Service whose name starts with "fairing". The others belong to Fairing's tools. */
    private static final Pattern NOT_A_SETTING =
            Pattern.compile(".*_SERVICE_(HOST|PORT.*)|.*_PORT_\\d+_(TCP|UDP|SCTP).*|FAIRING_(CLASSPATH|TRIAL.*)");

    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?) ?([a-z]*)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "",
            1L,
            "b",
            1L,
            "kb",
            1_000L,
            "mb",
            1_000_000L,
            "gb",
            1_000_000_000L,
            "kib",
            1L << 10,
            "mib",
            1L << 20,
            "gib",
            1L << 30);

    private final Map<String, Consumer<String>> settings = new TreeMap<>();

    private EnvironmentSettings(ServerBuilder builder) {
        settings.put("HOST", builder::host);
        settings.put("ADMIN_HOST", builder::adminHost);
        settings.put("LOG_FORMAT", format -> builder.jsonLogs(choice(format, "json", "text")));
        settings.put("HTTP2", value -> builder.http2(choice(value, "true", "false")));
        settings.put("VIRTUAL_THREADS", value -> builder.virtualThreads(choice(value, "true", "false")));
        settings.put("PROXY_PROTOCOL", value -> builder.proxyProtocol(choice(value, "true", "false")));
        settings.put("TRUSTED_PROXIES", list -> builder.trustedProxies(list.split("[,\\s]+", 0)));
        settings.put("FORWARDED_HEADERS", list -> builder.forwardedHeaders(list.split("[,\\s]+", 0)));
        count("PORT", builder::port);
        count("ADMIN_PORT", builder::adminPort);
        count("PROBE_PORT", builder::probePort);
        count("EVENT_LOOPS", builder::eventLoops);
        count("MAX_WORKERS", builder::maxWorkers);
        count("MAX_QUEUED_REQUESTS", builder::maxQueuedRequests);
        count("MAX_CONNECTIONS", builder::maxConnections);
        count("MAX_PIPELINED_REQUESTS", builder::maxPipelinedRequests);
        count("MAX_CONCURRENT_STREAMS", builder::maxConcurrentStreams);
        count("MAX_RESETS", builder::maxResets);
        count("MAX_PARTS", builder::maxParts);
        count("MAX_FORM_FIELDS", builder::maxFormFields);
        count("MAX_JSON_DEPTH", builder::maxJsonDepth);
        size("MAX_REQUEST_LINE", bytes -> builder.maxRequestLine(Math.toIntExact(bytes)));
        size("MAX_HEADERS", bytes -> builder.maxHeaders(Math.toIntExact(bytes)));
        size("MAX_QUEUED_BYTES", builder::maxQueuedBytes);
        size("MAX_BUFFERED_BODY", builder::maxBufferedBody);
        size("MAX_SPOOLED_BODY", builder::maxSpooledBody);
        size("MIN_BODY_RATE", builder::minBodyRate);
        time("IDLE_TIMEOUT", builder::idleTimeout);
        time("HEADER_TIMEOUT", builder::headerTimeout);
        time("BODY_TIMEOUT", builder::bodyTimeout);
        time("WRITE_TIMEOUT", builder::writeTimeout);
        time("HEALTH_CHECK_TIMEOUT", builder::healthCheckTimeout);
        time("DRAIN_DELAY", builder::drainDelay);
        time("SHUTDOWN_GRACE_PERIOD", builder::shutdownGracePeriod);
    }

    static void apply(Map<String, String> environment, ServerBuilder builder) {
        EnvironmentSettings known = new EnvironmentSettings(builder);
        List<String> problems = new ArrayList<>();
        new TreeMap<>(environment).forEach((name, value) -> {
            // For a Service named "fairing" or "fairing-admin", Kubernetes also sets a variable that ends in _PORT to
            // its URL.
            boolean fromKubernetes = name.endsWith("_PORT") && value.matches("(tcp|udp|sctp)://.*");
            if (name.startsWith(PREFIX)
                    && !value.isBlank()
                    && !fromKubernetes
                    && !NOT_A_SETTING.matcher(name).matches()) {
                known.set(name, value.strip()).ifPresent(problems::add);
            }
        });
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    "The environment has wrong settings:\n  - " + String.join("\n  - ", problems));
        }
    }

    /** Returns what is wrong. The value of an unknown variable is not shown, as it may be a secret. */
    private Optional<String> set(String name, String value) {
        Consumer<String> setting = settings.get(name.substring(PREFIX.length()));
        if (setting == null) {
            return Optional.of(name + " is no setting. After " + PREFIX + " can come "
                    + String.join(", ", settings.keySet()) + ".");
        }
        try {
            setting.accept(value);
            return Optional.empty();
        } catch (IllegalArgumentException | ArithmeticException e) {
            return Optional.of(name + " is '" + value + "': "
                    + (e instanceof ArithmeticException ? "that is too large" : e.getMessage()) + ".");
        }
    }

    private void count(String name, IntConsumer setter) {
        settings.put(name, value -> {
            if (!value.matches("-?\\d{1,18}")) {
                throw new IllegalArgumentException("it must be a whole number");
            }
            setter.accept(Math.toIntExact(Long.parseLong(value)));
        });
    }

    private void size(String name, LongConsumer setter) {
        settings.put(name, value -> setter.accept(quantity(value, BYTES, "a size, such as 500kB or 10MiB")));
    }

    private void time(String name, Consumer<Duration> setter) {
        settings.put(
                name,
                value -> setter.accept(Duration.ofMillis(
                        value.equals("0")
                                ? 0
                                : quantity(value, MILLIS, "a time with its unit, such as 500ms, 10s or 5m"))));
    }

    private static long quantity(String value, Map<String, Long> units, String kind) {
        Matcher parts = QUANTITY.matcher(value.toLowerCase(Locale.ROOT));
        Long unit = parts.matches() ? units.get(parts.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException("it must be " + kind);
        }
        return new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .toBigInteger()
                .longValueExact();
    }

    private static boolean choice(String value, String yes, String no) {
        if (!value.equalsIgnoreCase(yes) && !value.equalsIgnoreCase(no)) {
            throw new IllegalArgumentException("it must be " + yes + " or " + no);
        }
        return value.equalsIgnoreCase(yes);
    }
}
