package dev.fairing.standalone.runtime;

import dev.fairing.netty.Tls;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import jakarta.ws.rs.SeBootstrap;
import jakarta.ws.rs.core.Application;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A server that {@link SeBootstrap} has started. It has no admin port unless {@link #ADMIN_PORT} asks for one. */
final class BootstrappedServer implements SeBootstrap.Instance {
    static final String ADMIN_PORT = "dev.fairing.adminPort";

    private final FairingServer server;
    private final SeBootstrap.Configuration requested;

    private BootstrappedServer(Application application, SeBootstrap.Configuration requested) {
        boolean secure = requested.protocol().equalsIgnoreCase("HTTPS");
        if (!secure && !requested.protocol().equalsIgnoreCase("HTTP")) {
            throw new IllegalArgumentException(
                    "The protocol is " + requested.protocol() + ", and Fairing serves only HTTP and HTTPS");
        }
        ServerBuilder builder = FairingServer.builder()
                .application(application)
                .host(requested.host())
                .rootPath(requested.rootPath());
        if (secure) {
            SeBootstrap.Configuration.SSLClientAuthentication clients = requested.sslClientAuthentication();
            builder.tls(Tls.from(
                    requested.sslContext(),
                    clients == SeBootstrap.Configuration.SSLClientAuthentication.OPTIONAL,
                    clients == SeBootstrap.Configuration.SSLClientAuthentication.MANDATORY));
        }
        if (requested.port() != SeBootstrap.Configuration.DEFAULT_PORT) {
            builder.port(requested.port());
        }
        Object adminPort = requested.property(ADMIN_PORT);
        this.server = (adminPort == null
                        ? builder.withoutAdminPort()
                        : builder.adminPort(Integer.parseInt(adminPort.toString())))
                .start();
        this.requested = requested;
    }

    static CompletionStage<SeBootstrap.Instance> start(
            Callable<Application> application, SeBootstrap.Configuration configuration) {
        try {
            return CompletableFuture.completedFuture(new BootstrappedServer(application.call(), configuration));
        } catch (Exception e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public SeBootstrap.Configuration configuration() {
        return name -> name.equals(SeBootstrap.Configuration.PORT) ? (Object) server.port() : requested.property(name);
    }

    /** Stopping waits for the requests in flight, and one of them may be the caller. */
    @Override
    public CompletionStage<StopResult> stop() {
        return CompletableFuture.supplyAsync(
                () -> {
                    server.close();
                    return new Stopped();
                },
                task -> new Thread(task, "fairing-stop").start());
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(server);
    }

    private static final class Stopped implements StopResult {
        @Override
        public <T> @Nullable T unwrap(Class<T> type) {
            return null;
        }
    }
}
