package dev.fairing.cli;

import dev.fairing.content.Compression;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.HealthCheck;
import dev.fairing.standalone.ServerBuilder;
import dev.fairing.views.NonBlockingViewsResource;
import dev.fairing.views.Views;
import dev.fairing.views.ViewsAdminResource;
import dev.fairing.views.ViewsBuilder;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Serves GET /views/{key}, and on the admin port PUT and DELETE too.",
            "With neither --kafka nor --cassandra, views are in memory alone.",
            ""
        },
        footer = {
            "",
            "Example:",
            "  fairing views serve --port 8080 --admin-port 8081 --projection brief=id,items.price"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ViewsServeCommand implements Callable<Integer>, Lasting {
    /** For a load balancer. Unlike health, it stays good through an outage, in which memory is still served. */
    @jakarta.ws.rs.Path("ready")
    public record Readiness(Views views) {
        @GET
        public Response get() {
            boolean ready = views.isReady();
            return Response.status(ready ? 200 : 503)
                    .type(MediaType.TEXT_PLAIN_TYPE)
                    .entity(ready ? "ready\n" : "not ready\n")
                    .build();
        }
    }

    @Mixin
    private ServerOptions server;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "The memory for views, as in 1GiB. Default: 256MiB.")
    private @Nullable Long maxBytes;

    @Option(
            names = "--projection",
            paramLabel = "NAME=FIELDS",
            description = "Also store these fields alone, for ?projection=NAME.")
    private Map<String, String> projections = new LinkedHashMap<>();

    @Mixin
    private KafkaOptions kafka;

    @Option(
            names = "--cassandra",
            paramLabel = "HOST:PORT",
            description = "The nodes of the durable copy, separated by commas.")
    private @Nullable String cassandra;

    @Option(
            names = "--keyspace",
            paramLabel = "NAME",
            description = "Its keyspace, created if missing. Default: fairing.")
    private @Nullable String keyspace;

    @Option(
            names = "--cassandra-config",
            paramLabel = "FILE",
            description = "A file of the Cassandra driver's settings.")
    private @Nullable Path cassandraConfig;

    @Option(
            names = "--max-age",
            paramLabel = "TIME",
            description = "When to ask Cassandra for a newer version. Default: 5m.")
    private @Nullable Duration maxAge;

    @Option(
            names = "--conditional-writes",
            description = "Honour If-Match and If-None-Match on writes to Cassandra. Every server needs it.")
    private boolean conditionalWrites;

    private final CompletableFuture<?> interrupt;

    ViewsServeCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        ServerBuilder builder = server.builder();
        try (Views views = settings().start();
                FairingServer running = builder.register(new NonBlockingViewsResource(views))
                        .registerOnAdminPort(new ViewsAdminResource(views))
                        .registerOnAdminPort(new Readiness(views))
                        .registerOnAdminPort(new Compression())
                        .healthCheck("views", HealthCheck.unless(views::fault))
                        .start()) {
            AdminOptions.show(views.meters(), running);
            interrupt.join();
        }
        return 0;
    }

    private ViewsBuilder settings() {
        if (cassandra == null && (keyspace != null || cassandraConfig != null || maxAge != null)) {
            throw new IllegalArgumentException("--keyspace, --cassandra-config and --max-age need --cassandra");
        }
        ViewsBuilder views = Views.builder().conditionalWrites(conditionalWrites);
        projections.forEach(views::projection);
        kafka.applyTo(views);
        Optional.ofNullable(maxBytes).ifPresent(views::maxMemory);
        Optional.ofNullable(cassandra).ifPresent(views::cassandra);
        Optional.ofNullable(keyspace).ifPresent(views::keyspace);
        Optional.ofNullable(cassandraConfig).ifPresent(views::cassandraConfig);
        Optional.ofNullable(maxAge).ifPresent(views::maxAge);
        return views;
    }
}
