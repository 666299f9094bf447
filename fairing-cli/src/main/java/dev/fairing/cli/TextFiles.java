package dev.fairing.cli;

import dev.fairing.load.run.LoadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The small files that options name, as editors save them. */
final class TextFiles {
    private TextFiles() {}

    static String read(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + " as UTF-8: " + LoadException.reason(e), e);
        }
    }

    /** Secrets come from files, since any user of a machine can read a command line. */
    static String secret(Path file) {
        String secret = read(file).strip();
        if (secret.lines().count() != 1) {
            throw new IllegalArgumentException(file + " must hold one line, the secret");
        }
        return secret;
    }
}
