package dev.fairing.bench.harness;

import java.util.List;
import java.util.stream.Stream;

/**
 * How to start one server, and what to expect of it.
 *
 * @param name what {@code --servers} selects it by; its variants have the same
 * @param entry a main class, or a jar under the module's target folder
 * @param routes how many generated routes it serves instead of the usual resources, or 0
 */
record Server(
        String name,
        String title,
        String module,
        String entry,
        List<String> jvmOptions,
        int routes,
        boolean validates,
        Log log) {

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
        return new Server(name, title, module, mainClass, List.of(), 0, false, Log.NONE);
    }

    static Server jar(String name, String title, String module, String jar) {
        return new Server(name, title, module, jar, List.of(), 0, false, Log.NONE);
    }

    Server logging(Log promise) {
        return new Server(name, title, module, entry, jvmOptions, routes, validates, promise);
    }

    /** The same program on the class path of the module that has the new name. */
    Server inModule(String newName, String newTitle, String... options) {
        return new Server(newName, newTitle, newName, entry, List.of(options), routes, validates, log);
    }

    Server validatingAndLogging(Log promise) {
        return new Server(name, title, module, entry, jvmOptions, routes, true, promise);
    }

    /** The same program with more options, selected by a name of its own. */
    Server sibling(String newName, String newTitle, String... options) {
        List<String> all =
                Stream.concat(jvmOptions.stream(), Stream.of(options)).toList();
        return new Server(newName, newTitle, module, entry, all, routes, validates, log);
    }

    /** The same program with more options, selected by the same name. */
    Server variant(String difference, String... options) {
        return sibling(name, title + ", " + difference, options);
    }

    Server withRoutes(int count) {
        return new Server(name, title + ", " + count + " routes", module, entry, jvmOptions, count, validates, log);
    }
}
