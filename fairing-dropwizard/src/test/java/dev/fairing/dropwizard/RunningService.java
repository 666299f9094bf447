package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.configuration.ConfigurationSourceProvider;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.testing.DropwizardTestSupport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A service on free loopback ports, whose YAML differs between the three ways only in the connector's type. */
final class RunningService implements AutoCloseable {
    /** In it, {@code $TYPE} is the connector's type and {@code $LOG} the request log's file. */
    static final String YAML = """
            server:
              applicationConnectors:
                - type: $TYPE
                  port: 0
                  bindHost: 127.0.0.1
                  #connector
              adminConnectors:
                - {type: http, port: 0, bindHost: localhost}
              requestLog:
                appenders:
                  - type: file
                    currentLogFilename: $LOG
                    archive: false
                    #appender
              #server
            logging:
              level: "OFF"
            """;

    /** Whether this JVM has Fairing's agent, which then adds the bundle and the connector. bin/check-versions runs that way. */
    private static final boolean ON_AGENT = Boolean.getBoolean("onAgent");

    final Way way;
    final Path log;
    private final DropwizardTestSupport<?> support;
    private boolean closed;

    /** Adds lines to the usual YAML, at the place {@code connector}, {@code appender} or {@code server}. */
    static String yamlWith(String place, String lines) {
        String marker = YAML.lines()
                .filter(line -> line.endsWith("#" + place))
                .findFirst()
                .orElseThrow();
        return YAML.replace(marker + "\n", lines.indent(marker.indexOf('#')) + marker + "\n");
    }

    /** A service that is no more than what {@code setUp} does to its environment. */
    static RunningService of(Way way, Path folder, String yaml, Consumer<Environment> setUp) {
        return new RunningService(way, folder, yaml, new Application<Configuration>() {
            @Override
            public void run(Configuration configuration, Environment environment) {
                setUp.accept(environment);
            }
        });
    }

    <C extends Configuration> RunningService(Way way, Path folder, String yaml, Application<C> wrapped) {
        this.way = way;
        this.log = folder.resolve(way + ".log");
        String text = yaml.replace("$TYPE", way == Way.CONNECTOR && !ON_AGENT ? "fairing" : "http")
                .replace("$LOG", log.toString())
                .replace("$WAY", way.name());
        @SuppressWarnings("unchecked")
        Class<? extends Application<C>> type = (Class<? extends Application<C>>) wrapped.getClass();
        ConfigurationSourceProvider source = path -> new ByteArrayInputStream(text.getBytes(UTF_8));
        support = new DropwizardTestSupport<C>(type, "test.yml", source) {
            @Override
            public Application<C> newApplication() {
                return new Application<C>() {
                    @Override
                    public Class<C> getConfigurationClass() {
                        return wrapped.getConfigurationClass();
                    }

                    @Override
                    public void initialize(Bootstrap<C> bootstrap) {
                        if (ON_AGENT) {
                            System.setProperty("fairing.agent", way == Way.STOCK ? "off" : way.name());
                        } else if (way != Way.STOCK) {
                            bootstrap.addBundle(new FairingBundle());
                        }
                        wrapped.initialize(bootstrap);
                    }

                    @Override
                    public void run(C configuration, Environment environment) throws Exception {
                        wrapped.run(configuration, environment);
                    }
                };
            }
        };
        try {
            support.before();
        } catch (Exception e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    int port() {
        return support.getLocalPort();
    }

    int adminPort() {
        return support.getAdminPort();
    }

    int port(int connector) {
        return support.getPort(connector);
    }

    Environment environment() {
        return support.getEnvironment();
    }

    RawReply get(String target, String... headers) {
        return RawClient.call(port(), "GET " + target, null, headers);
    }

    /** Opens connections and sends one GET on each, without reading any reply. */
    List<RawClient> sendOnEach(String target, int connections) {
        return Stream.generate(() -> new RawClient(port()).send(RawClient.request("GET " + target, null)))
                .limit(connections)
                .toList();
    }

    JsonNode admin(String path) {
        try {
            return new ObjectMapper()
                    .readTree(RawClient.call(support.getAdminPort(), "GET " + path, null)
                            .bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RawReply task(String nameAndQuery) {
        return RawClient.call(support.getAdminPort(), "POST /tasks/" + nameAndQuery, null);
    }

    /** The admin page's rows, by method and path. */
    Map<String, JsonNode> routes() {
        Map<String, JsonNode> routes = new TreeMap<>();
        admin("/fairing")
                .get("routes")
                .forEach(row -> routes.putIfAbsent(
                        row.get("method").asText() + " " + row.get("path").asText(), row));
        return routes;
    }

    /** Such as "direct: no servlet filter applies". */
    String laneOf(String route) {
        JsonNode row = routes().get(route);
        return row.get("lane").asText() + ": " + row.get("reason").asText();
    }

    void awaitCount(String route, String lane, long count) {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(
                                routes().get(route).get("requests").get(lane).asLong())
                        .isEqualTo(count));
    }

    /** Stops the service, so that the log is whole. */
    List<String> logLines() throws IOException {
        close();
        return Files.readAllLines(log, Charset.defaultCharset());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            support.after();
        }
    }
}
