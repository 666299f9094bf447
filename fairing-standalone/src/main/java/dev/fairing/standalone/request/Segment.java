package dev.fairing.standalone.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.standalone.routing.Percent;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.PathSegment;

/** One segment of a path whose escapes are known to be sound. */
record Segment(String path, Fields matrix, boolean decoded) implements PathSegment {
    static Segment parse(String text, boolean decoded) {
        int semicolon = text.indexOf(';');
        String path = semicolon < 0 ? text : text.substring(0, semicolon);
        return new Segment(
                decoded ? Percent.decode(path, false, UTF_8) : path,
                semicolon < 0
                        ? Fields.NONE
                        : new Fields(text.substring(semicolon + 1), ';', UTF_8, "path", BodyLimits.DEFAULT.maxFields()),
                decoded);
    }

    @Override
    public String getPath() {
        return path;
    }

    @Override
    public MultivaluedMap<String, String> getMatrixParameters() {
        return matrix.toMap(decoded);
    }

    @Override
    public String toString() {
        return path;
    }
}
