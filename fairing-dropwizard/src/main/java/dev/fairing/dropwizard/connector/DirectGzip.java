package dev.fairing.dropwizard.connector;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.CompressedContentFormat;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.http.pathmap.PathSpecSet;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.IncludeExclude;
import org.eclipse.jetty.util.compression.CompressionPool;
import org.jspecify.annotations.Nullable;

/** Compresses direct replies by the settings of Dropwizard's {@code gzip} key, which it reads from Jetty's handler. */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
final class DirectGzip {
    private static final int BUFFER_SIZE = 16 * 1024;

    private final @Nullable GzipHandler handler;
    private final MimeTypes types;
    private final IncludeExclude<String> methods = new IncludeExclude<>();
    private final IncludeExclude<String> paths = new IncludeExclude<>(PathSpecSet.class);

    /** @param handler null if gzip is off */
    DirectGzip(@Nullable GzipHandler handler, MimeTypes types) {
        this.handler = handler;
        this.types = types;
        if (handler != null) {
            methods.include(handler.getIncludedMethods());
            methods.exclude(handler.getExcludedMethods());
            paths.include(handler.getIncludedPaths());
            paths.exclude(handler.getExcludedPaths());
        }
    }

    /** Jetty inflates a compressed body, and takes its suffix off entity tags. Such requests are left to it. */
    static boolean changesRequest(Exchange exchange) {
        return exchange.header(HttpHeaders.CONTENT_ENCODING) != null
                || hasSuffix(exchange.headers(HttpHeaders.IF_NONE_MATCH))
                || hasSuffix(exchange.headers(HttpHeaders.IF_MATCH));
    }

    private static boolean hasSuffix(List<String> tags) {
        return !tags.isEmpty()
                && tags.stream().anyMatch(tag -> tag.contains(CompressedContentFormat.GZIP.getEtagSuffix()));
    }

    /** Whether the reply to a request depends on its Accept-Encoding. */
    boolean varies(Exchange exchange) {
        if (handler == null || !methods.test(exchange.method()) || !paths.test(exchange.path())) {
            return false;
        }
        String byExtension = exchange.path().indexOf('.') < 0 ? null : types.getMimeByExtension(exchange.path());
        return byExtension == null || handler.isMimeTypeDeflatable(HttpField.getValueParameters(byExtension, null));
    }

    /**
     * For a request that {@link #varies}.
     *
     * @param length negative if it is not known
     */
    boolean compresses(Exchange exchange, ResponseHead head, long length) {
        GzipHandler settings = requireNonNull(handler);
        if (length == 0
                || (length > 0 && length < settings.getMinGzipSize())
                || head.status() == 204
                || head.status() == 205
                || head.status() >= 300
                || exchange.headers(HttpHeaders.ACCEPT_ENCODING).stream()
                        .noneMatch(line -> new HttpField(HttpHeader.ACCEPT_ENCODING, line).contains("gzip"))) {
            return false;
        }
        String type = head.header(HttpHeaders.CONTENT_TYPE);
        return head.header(HttpHeaders.CONTENT_ENCODING) == null
                && (type == null || settings.isMimeTypeDeflatable(HttpField.getValueParameters(type, null)));
    }

    byte[] whole(byte[] bytes, int length) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream(length / 2 + 32);
        try (OutputStream out = onto(compressed)) {
            out.write(bytes, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    Compressor onto(OutputStream out) {
        GzipHandler settings = requireNonNull(handler);
        return new Compressor(out, settings.getDeflaterPool().acquire(), settings.isSyncFlush());
    }

    /** The gzip format (RFC 1952) around a deflater from Jetty's pool, which {@link GZIPOutputStream} cannot take. */
    static final class Compressor extends DeflaterOutputStream {
        private static final byte[] HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, 0};

        private final CompressionPool<Deflater>.Entry pooled;
        private final CRC32 checksum = new CRC32();
        private final AtomicBoolean released = new AtomicBoolean();

        private Compressor(OutputStream out, CompressionPool<Deflater>.Entry pooled, boolean syncFlush) {
            super(new BufferedOutputStream(out, BUFFER_SIZE), pooled.get(), BUFFER_SIZE / 2, syncFlush);
            this.pooled = pooled;
            try {
                this.out.write(HEADER);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            checksum.update(bytes, offset, length);
            super.write(bytes, offset, length);
            flush();
        }

        @Override
        public void close() throws IOException {
            try {
                finish();
                out.write(ByteBuffer.allocate(8)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt((int) checksum.getValue())
                        .putInt((int) def.getBytesRead())
                        .array());
                out.close();
            } finally {
                release();
            }
        }

        void release() {
            if (released.compareAndSet(false, true)) {
                pooled.release();
            }
        }
    }
}
