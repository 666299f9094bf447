package dev.fairing.cli;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.views.ViewPublisher;
import dev.fairing.views.ViewsBuilder;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the topic of views. */
final class KafkaOptions {
    @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "The brokers of the topic, separated by commas.")
    private @Nullable String servers;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "A compacted topic, created if missing. Default: " + ViewsBuilder.DEFAULT_TOPIC + ".")
    private @Nullable String topic;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "A properties file of Kafka's client settings.")
    private @Nullable Path config;

    void applyTo(ViewsBuilder views) {
        if (servers != null || topic != null || config != null) {
            views.kafka(servers())
                    .topic(requireNonNullElse(topic, ViewsBuilder.DEFAULT_TOPIC))
                    .kafkaConfig(settings());
        }
    }

    ViewPublisher publisher() {
        return new ViewPublisher(servers(), requireNonNullElse(topic, ViewsBuilder.DEFAULT_TOPIC), settings());
    }

    private String servers() {
        if (servers == null) {
            throw new IllegalArgumentException("This needs --kafka");
        }
        return servers;
    }

    private Map<String, String> settings() {
        Properties file = new Properties();
        if (config != null) {
            try {
                file.load(new StringReader(TextFiles.read(config)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return file.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> file.getProperty(name).strip()));
    }
}
