package dev.fairing.cli;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.files.TextFile;
import java.nio.file.Path;

/** The small files that options name, as editors save them. */
final class TextFiles {
    private TextFiles() {}

    static String read(Path file) {
        try {
            return TextFile.read(file, 1 << 20);
        } catch (ToolException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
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
