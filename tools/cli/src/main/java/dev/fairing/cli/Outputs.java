package dev.fairing.cli;

import dev.fairing.reports.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the files that a command will write, before it spends time on their contents. */
final class Outputs {
    private Outputs() {}

    /** @param inputs files that must not be written over */
    static void requireWritable(Stream<@Nullable Path> files, Collection<Path> inputs) {
        Set<Path> taken = inputs.stream().map(Outputs::whole).collect(Collectors.toCollection(HashSet::new));
        files.filter(Objects::nonNull).forEach(file -> {
            Path whole = whole(file);
            if (!taken.add(whole)) {
                throw new ToolException(file + " is named twice, and would be written over.");
            }
            if (Files.isDirectory(whole)) {
                throw new ToolException("Cannot write " + file + ": it is a folder");
            }
            Path folder = whole.resolveSibling(".");
            if (!Files.isDirectory(folder)) {
                throw new ToolException("Cannot write " + file + ": its folder does not exist");
            }
            if (!Files.isWritable(Files.exists(whole) ? whole : folder)) {
                throw new ToolException("Cannot write " + file + ": permission denied");
            }
        });
    }

    private static Path whole(Path file) {
        return file.toAbsolutePath().normalize();
    }
}
