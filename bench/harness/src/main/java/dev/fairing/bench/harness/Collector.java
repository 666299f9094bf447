package dev.fairing.bench.harness;

import com.sun.net.httpserver.HttpServer;
import dev.fairing.testkit.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** Takes what OpenTelemetry's agent exports and throws it away, so that a traced server pays for exporting too. */
final class Collector {
    private static final String AGENT = "-javaagent:"
            + Path.of("bench/harness/target/agents/opentelemetry.jar").toAbsolutePath();
    private static final int PORT = Ports.free();
    private static boolean started;

    private Collector() {}

    /** The same server with the agent, whose other settings are its defaults. */
    static Server traced(Server server) {
        return server.sibling(
                server.name(), server.title(), AGENT, "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:" + PORT);
    }

    /** Starts listening if this server is the first that is traced. It lasts as long as the harness. */
    static synchronized void prepareFor(Server server) throws IOException {
        if (started || !server.jvmOptions().contains(AGENT)) {
            return;
        }
        HttpServer sink = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT), 0);
        sink.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
                exchange.sendResponseHeaders(200, -1);
            }
        });
        sink.start();
        started = true;
    }
}
