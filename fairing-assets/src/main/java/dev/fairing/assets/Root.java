package dev.fairing.assets;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Bodies;
import dev.fairing.content.stored.Representations;
import dev.fairing.content.stored.Representations.Variant;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds files below one or more folders, on disk or in jars, and nowhere else. */
final class Root {
    /** What is read from jars stays in memory up to this, since they do not change and inflating them is slow. */
    private static final long MOST_HELD = 64L << 20;

    /** @param jarTime null on disk. A reproducible jar gives its entries one date for ever, so its own stands for them. */
    private record Base(Path folder, @Nullable Instant jarTime) {
        /** Once for each request: a release may move a link, and a file's variants must all come from one release. */
        Optional<Base> resolved() {
            try {
                return Optional.of(new Base(folder.toRealPath(), jarTime));
            } catch (IOException absent) {
                return Optional.empty();
            }
        }
    }

    record Found(String relative, Path real, BasicFileAttributes attributes, Base base) {}

    private final String name;
    private final List<Base> bases;
    private final Map<Path, ByteBuffer> held = new ConcurrentHashMap<>();
    private final AtomicLong heldBytes = new AtomicLong();

    private Root(String name, List<Base> bases) {
        this.name = name;
        this.bases = bases;
    }

    static Root folder(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(folder + " is not a folder");
        }
        return new Root(folder.toString(), List.of(new Base(folder.toAbsolutePath(), null)));
    }

    static Root classPath(String folder, ClassLoader loader) {
        String resource = folder.replaceAll("^/+|/+$", "");
        if (resource.isEmpty() || !isPlain(resource, true)) {
            throw new IllegalArgumentException("'" + folder
                    + "' would serve classes and settings. Name a folder of the class path, such as static");
        }
        List<Base> bases = new ArrayList<>();
        try {
            for (URL url : Collections.list(loader.getResources(resource))) {
                if (url.openConnection() instanceof JarURLConnection entry) {
                    Path jar = Path.of(entry.getJarFileURL().toURI());
                    bases.add(new Base(
                            FileSystems.newFileSystem(jar).getPath("/" + resource),
                            Files.getLastModifiedTime(jar).toInstant()));
                } else {
                    bases.add(new Base(Path.of(url.toURI()), null));
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalArgumentException("Cannot open " + folder + " on the class path", e);
        }
        if (bases.isEmpty()) {
            throw new IllegalArgumentException("The class path has no folder " + folder);
        }
        return new Root("the class path's " + resource, bases);
    }

    /** Whether a path only goes down, by names that mean the same on every system. */
    static boolean isPlain(String relative, boolean dotFiles) {
        return relative.isEmpty()
                || Stream.of(relative.split("/", -1))
                        .noneMatch(part -> part.isEmpty()
                                || part.equals(".")
                                || part.equals("..")
                                || (!dotFiles && part.startsWith("."))
                                || part.indexOf('\\') >= 0
                                || part.indexOf(0) >= 0);
    }

    @Nullable
    Found find(String relative, boolean dotFiles) {
        return !isPlain(relative, dotFiles)
                ? null
                : bases.stream()
                        .flatMap(base -> base.resolved().stream())
                        .map(base -> find(base, relative, dotFiles))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    /** Links are followed, and then judged by where they end. The base is a resolved one. */
    private static @Nullable Found find(Base base, String relative, boolean dotFiles) {
        try {
            Path asked = base.folder.resolve(relative);
            // Asking first spares a missing variant its exception.
            if (!Files.exists(asked)) {
                return null;
            }
            Path root = base.folder;
            Path real = asked.toRealPath();
            if (!real.startsWith(root)
                    || !isPlain(root.relativize(real).toString().replace(File.separatorChar, '/'), dotFiles)
                    || !Files.isReadable(real)) {
                return null;
            }
            return new Found(relative, real, Files.readAttributes(real, BasicFileAttributes.class), base);
        } catch (IOException | InvalidPathException absent) {
            return null;
        }
    }

    /** The file, with each compressed sibling that is not older. */
    Representations representations(Found source, String type, String cacheControl) {
        List<Variant> variants = new ArrayList<>(List.of(variant(source, null)));
        FileTime modified = source.attributes.lastModifiedTime();
        for (Coding coding : Coding.values()) {
            Found packed = find(
                    source.base,
                    source.relative + coding.extension(),
                    source.relative.startsWith(".") || source.relative.contains("/."));
            if (packed != null
                    && packed.attributes.isRegularFile()
                    && packed.attributes.lastModifiedTime().compareTo(modified) >= 0) {
                variants.add(variant(packed, coding));
            }
        }
        return new Representations(
                type, cacheControl, requireNonNullElse(source.base.jarTime, modified.toInstant()), variants);
    }

    private Variant variant(Found file, @Nullable Coding coding) {
        long size = file.attributes.size();
        try {
            boolean inJar = file.base.jarTime != null;
            long stamp = inJar
                    ? (Long) Files.getAttribute(file.real, "zip:crc")
                    : file.attributes.lastModifiedTime().to(NANOSECONDS);
            String tag =
                    Long.toHexString(stamp) + "-" + Long.toHexString(size) + (coding == null ? "" : coding.extension());
            return new Variant(
                    coding, tag, size, inJar ? fromJar(file.real, size) : Bodies.inFile(file.real, file.attributes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Bodies.Source fromJar(Path entry, long size) {
        return (offset, length) -> out -> {
            ByteBuffer bytes = held.computeIfAbsent(entry, absent -> read(entry, size));
            (bytes == null ? Bodies.streamed(entry) : Bodies.inMemory(bytes))
                    .part(offset, length)
                    .write(out);
        };
    }

    private @Nullable ByteBuffer read(Path entry, long size) {
        if (heldBytes.getAndUpdate(used -> used + size <= MOST_HELD ? used + size : used) + size > MOST_HELD) {
            return null;
        }
        try {
            return Bodies.hold(Files.readAllBytes(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
