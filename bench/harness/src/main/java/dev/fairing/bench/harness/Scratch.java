package dev.fairing.bench.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The temporary folder for logs, scripts and generated classes. */
final class Scratch {
    private Scratch() {}

    /** When the harness exits, it kills whatever may still write there and removes the folder. */
    static Path create() throws IOException {
        Path folder = Files.createTempDirectory("fairing-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Children.killAll();
            delete(folder);
        }));
        return folder;
    }

    static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
