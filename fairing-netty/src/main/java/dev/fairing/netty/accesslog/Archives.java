package dev.fairing.netty.accesslog;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The archives beside {@code access.log}: {@code access-2025-03-09.log}, {@code access-2025-03-09.1.log} and so on. */
final class Archives {
    private static final Logger LOG = LoggerFactory.getLogger(AccessLog.class);

    private final Path file;
    private final Path folder;
    private final String stem;
    private final String extension;
    private final Pattern names;
    private final int kept;

    private record Archive(Path path, String day, long number) {}

    Archives(Path file, int kept) {
        this.file = file;
        this.kept = kept;
        folder = Objects.requireNonNull(file.getParent());
        String name = file.getFileName().toString();
        int dot = name.lastIndexOf('.');
        stem = dot > 0 ? name.substring(0, dot) : name;
        extension = name.substring(stem.length());
        names = Pattern.compile(
                Pattern.quote(stem) + "-(\\d{4}-\\d\\d-\\d\\d)(?:\\.([1-9]\\d{0,17}))?" + Pattern.quote(extension));
    }

    /** Renames the live file to its day's next archive, and deletes the archives that are then too many. */
    void add(LocalDate day) throws IOException {
        // One past the highest, not the first gap: retention leaves gaps, and the numbers must stay in order of age.
        long number = newestFirst().stream()
                .filter(archive -> archive.day().equals(day.toString()))
                .mapToLong(archive -> archive.number() + 1)
                .max()
                .orElse(0);
        Files.move(file, folder.resolve(stem + "-" + day + (number == 0 ? "" : "." + number) + extension));
        try {
            deleteOldest();
        } catch (IOException e) {
            LOG.warn("Could not delete old archives of the access log {}", file, e);
        }
    }

    private void deleteOldest() throws IOException {
        List<Path> surplus = newestFirst().stream()
                .map(Archive::path)
                .filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS))
                .skip(kept)
                .toList();
        for (Path path : surplus) {
            Files.deleteIfExists(path);
        }
    }

    private List<Archive> newestFirst() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.flatMap(this::asArchive)
                    .sorted(Comparator.comparing(Archive::day)
                            .thenComparingLong(Archive::number)
                            .reversed())
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException("Cannot list " + folder, e);
        }
    }

    private Stream<Archive> asArchive(Path path) {
        Matcher name = names.matcher(path.getFileName().toString());
        if (!name.matches()) {
            return Stream.empty();
        }
        String number = name.group(2);
        return Stream.of(new Archive(path, name.group(1), number == null ? 0 : Long.parseLong(number)));
    }
}
