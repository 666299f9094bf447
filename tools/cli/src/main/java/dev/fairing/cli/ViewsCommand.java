package dev.fairing.cli;

import dev.fairing.requests.Request;
import dev.fairing.views.ViewPublisher;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "views",
        description = {"Serves and publishes precomputed JSON documents.", ""},
        footer = {"", "Example:", "  fairing views serve --port 8080 --admin-port 8081"})
final class ViewsCommand {
    @Command(
            name = "publish",
            description = {"Checks a JSON file, compresses it and publishes it to Kafka.", ""},
            footer = {"", "Example:", "  fairing views publish menu/today menu.json --kafka localhost:9092"})
    void publish(
            @Parameters(paramLabel = "KEY", description = "The view's key.") String key,
            @Parameters(paramLabel = "FILE", description = "Its JSON.") Path file,
            @Mixin KafkaOptions kafka) {
        byte[] json = Request.bodyFrom(file);
        try (ViewPublisher publisher = kafka.publisher()) {
            publisher.publish(key, json);
        }
    }

    @Command(
            name = "delete",
            description = {"Publishes the deletion of a view to Kafka.", ""},
            footer = {"", "Example:", "  fairing views delete menu/today --kafka localhost:9092"})
    void delete(
            @Parameters(paramLabel = "KEY", description = "The view's key.") String key, @Mixin KafkaOptions kafka) {
        try (ViewPublisher publisher = kafka.publisher()) {
            publisher.delete(key);
        }
    }
}
