package dev.fairing.cli;

import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import io.micrometer.core.instrument.Gauge;
import java.util.Map;
import java.util.function.LongSupplier;
import picocli.CommandLine.Option;

/** The admin port of a command's server. */
final class AdminOptions {
    @Option(
            names = "--admin-port",
            paramLabel = "N",
            description = "The port of health, metrics and any writes over HTTP. Default: one that is free.")
    private int port;

    @Option(
            names = "--admin-host",
            paramLabel = "ADDRESS",
            description = "The address of that port, which has no login. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    ServerBuilder builder() {
        return FairingServer.builder().adminHost(host).adminPort(port);
    }

    static void show(Map<String, LongSupplier> meters, FairingServer server) {
        meters.forEach((name, meter) -> Gauge.builder(name, meter::getAsLong).register(server.metrics()));
    }
}
