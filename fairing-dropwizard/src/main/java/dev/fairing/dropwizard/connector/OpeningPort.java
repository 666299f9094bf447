package dev.fairing.dropwizard.connector;

import dev.fairing.netty.server.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/**
 * Netty's server for one port, which is made on a thread of its own while Jersey starts. Loading Netty takes about a
 * twentieth of a service's start-up.
 */
final class OpeningPort {
    private static final int FIRST_UNPRIVILEGED = 1024;

    private final CompletableFuture<HttpServer> server = new CompletableFuture<>();

    /**
     * Begins to make the server, which binds the port.
     */
    OpeningPort(int port, Callable<HttpServer> binding) {
        if (port > 0 && port < FIRST_UNPRIVILEGED) {
            // Dropwizard may give up the right to such a port as soon as this returns.
            bind(binding);
        } else {
            new Thread(() -> bind(binding), "dw-fairing-start").start();
        }
    }

    /** Throws if an address is not free. As on Jetty, the application is then never started. */
    static void requireFree(InetSocketAddress address, ServerConnector options) throws IOException {
        try (Socket trial = new Socket()) {
            trial.setReuseAddress(options.getReuseAddress());
            if (options.isReusePort()) {
                trial.setOption(StandardSocketOptions.SO_REUSEPORT, true);
            }
            trial.bind(address);
        } catch (IOException e) {
            throw HttpServer.cannotListen(address, e);
        }
    }

    private void bind(Callable<HttpServer> binding) {
        try {
            server.complete(binding.call());
        } catch (Throwable failure) {
            server.completeExceptionally(failure);
        }
    }

    /** Waits for the server, and throws whatever has kept it from being made. */
    HttpServer require() throws Exception {
        try {
            return server.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    /** Waits for the server, and returns null if it could not be made. */
    @Nullable
    HttpServer ifMade() {
        return server.exceptionally(failure -> null).join();
    }
}
