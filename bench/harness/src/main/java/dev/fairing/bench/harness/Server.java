package dev.fairing.bench.harness;

import java.util.List;
import java.util.stream.Stream;

/**
 * How to start one server, and what to expect of it.
 *
 * @param name what {@code --servers} selects it by; its variants have the same
 * @param entry a main class, a jar under the module's target folder, or a C file in the module's folder
 * @param routes how many generated routes it serves instead of the usual resources, or 0
 * @param defaultFlags whether its JVM gets only a heap limit, and so chooses its collector and counts the cores itself
 */
record Server(
        String name,
        String title,
        String module,
        String entry,
        List<String> jvmOptions,
        int routes,
        boolean validates,
        Log log,
        boolean defaultFlags) {

    /** Netty wants it there, so it also marks the servers that run there. */
    private static final String ON_JDK_25 = "--sun-misc-unsafe-memory-access=allow";

    /** What its access log promises. */
    enum Log {
        NONE,
        /** A shortfall is reported. */
        MAY_DROP,
        /** A shortfall fails the run. */
        LOSSLESS
    }

    static Server mainClass(String name, String title, String module, String simpleName) {
        String mainClass = "dev.fairing.bench." + module + "." + simpleName;
        return new Server(name, title, module, mainClass, List.of(), 0, false, Log.NONE, false);
    }

    static Server file(String name, String title, String module, String file) {
        return new Server(name, title, module, file, List.of(), 0, false, Log.NONE, false);
    }

    Server logging(Log promise) {
        return new Server(name, title, module, entry, jvmOptions, routes, validates, promise, defaultFlags);
    }

    /** The same program on the class path of the module that has the new name. */
    Server inModule(String newName, String newTitle, String... options) {
        return new Server(newName, newTitle, newName, entry, List.of(options), routes, validates, log, defaultFlags);
    }

    Server validatingAndLogging(Log promise) {
        return new Server(name, title, module, entry, jvmOptions, routes, true, promise, defaultFlags);
    }

    /** The same program with more options, selected by a name of its own. */
    Server sibling(String newName, String newTitle, String... options) {
        List<String> all =
                Stream.concat(jvmOptions.stream(), Stream.of(options)).toList();
        return new Server(newName, newTitle, module, entry, all, routes, validates, log, defaultFlags);
    }

    /** The same program with more options, selected by the same name. */
    Server variant(String difference, String... options) {
        return sibling(name, title + ", " + difference, options);
    }

    Server withRoutes(int count) {
        return new Server(
                name, title + ", " + count + " routes", module, entry, jvmOptions, count, validates, log, defaultFlags);
    }

    Server withDefaultFlags() {
        return new Server(name, title, module, entry, jvmOptions, routes, validates, log, true);
    }

    /** Whether it runs on JDK 25, and not on the harness's own. */
    boolean needsJdk25() {
        return jvmOptions.contains(ON_JDK_25);
    }

    Server onJdk25(String newName) {
        return sibling(newName, title + ", JDK 25", ON_JDK_25);
    }

    boolean runsOnJvm() {
        return !entry.endsWith(".c");
    }
}
