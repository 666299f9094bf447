package dev.fairing.standalone.request;

import java.nio.file.Path;

/**
 * What a request's body may cost.
 *
 * @param maxBuffered the most bytes that are read into memory
 * @param maxSpooled the most bytes of a body that may go to a temporary file
 * @param maxFields the most fields in a form or a query
 * @param maxParts the most parts in a multipart body
 * @param spoolDirectory where temporary files go
 */
public record BodyLimits(long maxBuffered, long maxSpooled, int maxFields, int maxParts, Path spoolDirectory) {
    public static final BodyLimits DEFAULT =
            new BodyLimits(10L << 20, 256L << 20, 10_000, 1000, Path.of(System.getProperty("java.io.tmpdir")));
}
