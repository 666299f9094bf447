package dev.fairing.core.routing;

import java.util.regex.Pattern;

/** Reads the segments of a path that is still percent-encoded. */
public final class Segments {
    private static final Pattern MATRIX_PARAMETERS = Pattern.compile(";[^/]*");

    private Segments() {}

    /** The path as it is matched against templates. */
    public static String withoutMatrixParameters(String path) {
        return path.indexOf(';') < 0 ? path : MATRIX_PARAMETERS.matcher(path).replaceAll("");
    }

    /** The offset of the next slash, or the end of the path. */
    public static int end(String path, int start) {
        int slash = path.indexOf('/', start);
        return slash < 0 ? path.length() : slash;
    }
}
