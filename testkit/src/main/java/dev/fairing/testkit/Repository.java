package dev.fairing.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The checkout in which the tests run. */
public final class Repository {
    private static final Map<String, Path> PROGRAMS = new ConcurrentHashMap<>();

    private Repository() {}

    public static Path root() {
        Path root = Path.of("").toAbsolutePath();
        while (!Files.isDirectory(root.resolve("testkit"))) {
            root = requireNonNull(root.getParent(), "This must run inside the repository");
        }
        return root;
    }

    /** A program by its name in bin/need, which installs it if it is missing. */
    public static Path program(String name) {
        return PROGRAMS.computeIfAbsent(name, Repository::need);
    }

    private static Path need(String name) {
        try {
            Process need = new ProcessBuilder(root().resolve("bin/need").toString(), name)
                    .redirectErrorStream(true)
                    .start();
            List<String> output = need.inputReader().lines().toList();
            if (need.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join("\n", output));
            }
            return Path.of(output.get(output.size() - 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
