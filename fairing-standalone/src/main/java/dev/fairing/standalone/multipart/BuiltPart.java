package dev.fairing.standalone.multipart;

import dev.fairing.standalone.message.HeaderMap;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Providers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A part that the application has made. Its content stays an object until it is written, so a large one streams. */
final class BuiltPart extends Part {
    record Content(Object value, Class<?> type, Type genericType) {}

    private final Content content;
    private final Supplier<Providers> providers;

    BuiltPart(
            String name,
            @Nullable String fileName,
            MediaType type,
            MultivaluedMap<String, String> headers,
            Content content,
            Supplier<Providers> providers) {
        super(name, fileName, type, headers);
        this.content = content;
        this.providers = providers;
    }

    @Override
    Providers providers() {
        return providers.get();
    }

    @Override
    InputStream open() {
        if (content.value instanceof InputStream stream) {
            return stream;
        }
        try {
            if (content.value instanceof File file) {
                return Files.newInputStream(file.toPath());
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            writeTo(bytes);
            return new ByteArrayInputStream(bytes.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("unchecked")
    MessageBodyWriter<Object> writer() {
        MessageBodyWriter<Object> writer = providers()
                .getMessageBodyWriter(
                        (Class<Object>) content.type, content.genericType, NO_ANNOTATIONS, getMediaType());
        if (writer == null) {
            throw new IllegalStateException("No MessageBodyWriter writes " + content.genericType.getTypeName() + " as "
                    + getMediaType() + ". Set the part's mediaType");
        }
        return writer;
    }

    void writeTo(OutputStream out) throws IOException {
        writer().writeTo(
                        content.value,
                        content.type,
                        content.genericType,
                        NO_ANNOTATIONS,
                        getMediaType(),
                        new HeaderMap<>(),
                        new Unclosed(out));
    }

    /** Frees content that a failure keeps from being written. */
    void discard(Exception failure) {
        if (content.value instanceof InputStream || content.value instanceof Reader) {
            try {
                ((Closeable) content.value).close();
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
        }
    }

    /** Many writers close their stream, and more parts are to come. */
    private static final class Unclosed extends FilterOutputStream {
        Unclosed(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
