package dev.fairing.cli;

import dev.fairing.load.run.LoadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Secrets come from files, since any user of a machine can read a command line. */
final class SecretFiles {
    private SecretFiles() {}

    static String read(Path file) {
        try {
            String secret = Files.readString(file).replaceFirst("^\uFEFF", "").strip();
            if (secret.lines().count() != 1) {
                throw new IllegalArgumentException(file + " must hold one line, the secret");
            }
            return secret;
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + " as UTF-8: " + LoadException.reason(e), e);
        }
    }
}
