package dev.fairing.bench.fairing;

import dev.fairing.NonBlocking;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.standalone.FairingServer;
import jakarta.ws.rs.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Optional;

/** Standalone Fairing, with its log going to a file and its metrics and validation on. */
public final class StandaloneServer {
    private StandaloneServer() {}

    /** The same greeting, on the event loop. */
    @NonBlocking
    @Path("/hello-world")
    public static class NonBlockingGreeting extends HelloWorldResource {
        NonBlockingGreeting() {
            super(Setup.TEMPLATE, Setup.DEFAULT_NAME);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        serve(Setup.resources(Boolean.getBoolean("bench.nonBlocking") ? new NonBlockingGreeting() : Setup.greeting()));
    }

    public static void serve(List<Object> resources, Object... onAdminPort) throws InterruptedException {
        var builder = FairingServer.builder()
                .host(Setup.HOST)
                .port(Setup.port())
                .adminPort(Setup.adminPort())
                .accessLog(AccessLogOptions.toFile(Paths.get("access.log")))
                .maxWorkers(Setup.maxWorkers())
                .virtualThreads(Boolean.getBoolean("bench.virtualThreads"));
        Optional.ofNullable(Integer.getInteger("bench.eventLoops")).ifPresent(builder::eventLoops);
        resources.forEach(builder::register);
        List.of(onAdminPort).forEach(builder::registerOnAdminPort);
        builder.start();
        Thread.currentThread().join();
    }
}
