package dev.fairing.assets;

import dev.fairing.content.coding.Coding;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes {@code .gz}, {@code .br} and {@code .zst} beside each file of a folder that gains from them. */
public final class Precompress {
    /** Below this, a reply fits one packet anyway. */
    private static final long MIN_BYTES = 256;

    private static final double MOST_KEPT = 0.95;
    /** Enough of a file to see whether it is packed already. */
    private static final int TRIAL_BYTES = 1 << 20;

    private static final Pattern PACKED =
            Pattern.compile("(?i).*\\.(gz|br|zst|zip|jar|xz|bz2|7z|jpe?g|png|gif|webp|avif|woff2?|mp[34]|webm|ogg)");

    private Precompress() {}

    /** For a build: each argument is a folder. */
    public static void main(String[] args) throws IOException {
        for (String folder : args) {
            System.out.println(folder + ": " + folder(Path.of(folder), line -> {}));
        }
    }

    /**
     * Brings a folder's variants up to date, and returns the saving as a sentence. Links and dot files are passed over.
     *
     * @param progress gets a line for each file, from any thread
     */
    public static String folder(Path folder, Consumer<String> progress) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException(folder + " is not a folder");
        }
        Path root = folder.toRealPath();
        List<Path> files;
        try (Stream<Path> all = Files.walk(root)) {
            files = all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .filter(file ->
                            Root.isPlain(root.relativize(file).toString().replace(File.separatorChar, '/'), false))
                    .filter(file -> !PACKED.matcher(file.toString()).matches())
                    .toList();
        }
        AtomicInteger started = new AtomicInteger();
        try {
            return summary(files.parallelStream()
                    .map(file -> {
                        progress.accept(
                                started.incrementAndGet() + " of " + files.size() + ": " + root.relativize(file));
                        return update(file);
                    })
                    .toList());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private record Result(long plain, Map<Coding, Long> sizes, int written) {}

    private static Result update(Path file) {
        try {
            BasicFileAttributes source = Files.readAttributes(file, BasicFileAttributes.class);
            Map<Coding, Long> sizes = new EnumMap<>(Coding.class);
            int written = 0;
            for (Coding coding : Coding.available()) {
                Path variant = file.resolveSibling(file.getFileName() + coding.extension());
                // A variant gets its source's time, so a source that was put back to an older version shows too.
                if (!Files.exists(variant)
                        || !Files.getLastModifiedTime(variant).equals(source.lastModifiedTime())) {
                    written += write(file, source, coding, variant) ? 1 : 0;
                }
                if (Files.exists(variant)) {
                    sizes.put(coding, Files.size(variant));
                }
            }
            return new Result(source.size(), sizes, written);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The variant appears whole or not at all. One that gains nothing is removed, as it is of other bytes. */
    private static boolean write(Path file, BasicFileAttributes source, Coding coding, Path variant)
            throws IOException {
        Path partial = file.resolveSibling(".precompress-" + UUID.randomUUID());
        try {
            if (source.size() >= MIN_BYTES && mayGain(file)) {
                // A copy has the source's permissions.
                Files.copy(file, partial);
                partial.toFile().setWritable(true);
                try (OutputStream out = coding.encoder(Files.newOutputStream(partial), Coding.Effort.EACH_BUILD)) {
                    Files.copy(file, out);
                }
                if ((double) Files.size(partial) <= MOST_KEPT * (double) source.size()) {
                    Files.setLastModifiedTime(partial, source.lastModifiedTime());
                    Files.move(partial, variant, StandardCopyOption.ATOMIC_MOVE);
                    return true;
                }
            }
            Files.deleteIfExists(variant);
            return false;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static boolean mayGain(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(TRIAL_BYTES);
            return Coding.GZIP.encode(start, Coding.Effort.EACH_REPLY).length <= MOST_KEPT * start.length;
        }
    }

    private static String summary(List<Result> results) {
        List<Result> gaining =
                results.stream().filter(result -> !result.sizes.isEmpty()).toList();
        long plain = gaining.stream().mapToLong(Result::plain).sum();
        long fresh = gaining.stream().filter(result -> result.written > 0).count();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d files compressed, %,d already current, %,d with nothing to gain.",
                fresh,
                gaining.size() - fresh,
                results.size() - gaining.size()));
        for (Coding coding : Coding.values()) {
            if (!Coding.available().contains(coding)) {
                text.append(String.format(
                        Locale.ROOT,
                        "%n  %-4s not written, as its library is not on the class path",
                        coding.extension()));
            } else if (plain > 0) {
                long packed = gaining.stream()
                        .mapToLong(result -> result.sizes.getOrDefault(coding, result.plain))
                        .sum();
                text.append(String.format(
                        Locale.ROOT,
                        "%n  %-4s %,d of %,d bytes, saving %.0f%%",
                        coding.extension(),
                        packed,
                        plain,
                        100 - 100.0 * (double) packed / (double) plain));
            }
        }
        return text.toString();
    }
}
