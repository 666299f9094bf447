package dev.fairing.core.engine;

import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.util.Collection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the engine needs to know of an entity, whoever writes it. */
public final class Entities {
    private static final Logger LOG = LoggerFactory.getLogger(Entities.class);

    private Entities() {}

    /** Whether the entity is produced while it is written, and so may be of any size or take any time. */
    public static boolean streams(@Nullable Object entity) {
        return (entity instanceof StreamingOutput && !(entity instanceof EngineOutput.InMemory))
                || entity instanceof InputStream
                || entity instanceof Reader
                || entity instanceof File;
    }

    /**
     * Whether all of the entity is in memory already, as far as its class tells. Jackson draws on an iterator or a stream
     * while it writes.
     */
    public static boolean isValue(@Nullable Object entity) {
        return !(entity instanceof StreamingOutput
                || entity instanceof AutoCloseable
                || entity instanceof File
                || entity instanceof Iterator
                || (entity instanceof Iterable && !(entity instanceof Collection) && !isJacksonsTree(entity)));
    }

    private static boolean isJacksonsTree(Object entity) {
        return entity.getClass().getName().startsWith("com.fasterxml.jackson.databind.node.");
    }

    /**
     * Says that the writer of this entity waits for nothing but the stream, and means nothing by a flush. If it is a
     * {@linkplain #isValue value}, the engine's own stream then collects all of it before it sends any.
     */
    public static void expectQuickWriter(Object entity, OutputStream stream) {
        if (stream instanceof EntityStream engines && isValue(entity)) {
            engines.collect();
        }
    }

    /** Marks a stream of Fairing's own that stands in for the engine's. */
    public interface IgnoresClose {}

    /** Whether no filter has put a stream of its own in front of the engine's, which ignores a close. */
    public static boolean isEngineStream(OutputStream stream) {
        return stream instanceof EntityStream || stream instanceof IgnoresClose;
    }

    /** Frees an entity that will not be written. */
    static void discard(@Nullable Object entity) {
        if (entity instanceof InputStream || entity instanceof Reader) {
            try {
                ((Closeable) entity).close();
            } catch (IOException e) {
                LOG.warn("An entity that was not sent could not be closed", e);
            }
        }
    }
}
