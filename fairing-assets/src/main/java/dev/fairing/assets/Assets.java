package dev.fairing.assets;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A folder of static files and how to serve them. An {@link AssetsResource} gives them a path.
 *
 * <p>It is immutable: each setting returns a copy.
 */
public final class Assets {
    final Root root;
    final List<String> indexFiles;
    final @Nullable String fallback;
    final String cacheControl;
    final boolean dotFiles;

    private Assets(
            Root root, List<String> indexFiles, @Nullable String fallback, String cacheControl, boolean dotFiles) {
        this.root = root;
        this.indexFiles = indexFiles;
        this.fallback = fallback;
        this.cacheControl = cacheControl;
        this.dotFiles = dotFiles;
    }

    private static Assets of(Root root) {
        return new Assets(root, List.of("index.html"), null, "no-cache", false);
    }

    /** The files of a folder, as they are at each request. */
    public static Assets inFolder(Path folder) {
        return of(Root.folder(folder));
    }

    /** The resources below a folder of the class path, such as {@code "static"}. */
    public static Assets onClassPath(String folder) {
        return of(Root.classPath(
                folder,
                requireNonNullElse(Thread.currentThread().getContextClassLoader(), Assets.class.getClassLoader())));
    }

    /** The files that stand for their folder, the first that exists; {@code index.html} by default. */
    public Assets indexFiles(String... names) {
        return new Assets(root, List.of(names), fallback, cacheControl, dotFiles);
    }

    /** Answers with this file when a page is not found, so that a single-page application can route it. */
    public Assets fallback(String file) {
        String relative = file.replaceFirst("^/", "");
        if (root.find(relative, true) == null) {
            throw new IllegalArgumentException("The fallback " + file + " is not in " + root);
        }
        return new Assets(root, indexFiles, relative, cacheControl, dotFiles);
    }

    /** The Cache-Control of all but HTML, which names the other files and so stays {@code no-cache}, as all do by default. */
    public Assets cacheControl(String value) {
        return new Assets(root, indexFiles, fallback, value, dotFiles);
    }

    /** Also serves files and folders whose names start with a dot. */
    public Assets withDotFiles() {
        return new Assets(root, indexFiles, fallback, cacheControl, true);
    }
}
