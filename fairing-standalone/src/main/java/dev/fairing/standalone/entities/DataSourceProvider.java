package dev.fairing.standalone.entities;

import jakarta.activation.DataSource;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;

/** Reads and writes a {@link DataSource}. One that is read is held in memory, since it can be opened many times. */
@Produces({MediaType.APPLICATION_OCTET_STREAM, MediaType.WILDCARD})
final class DataSourceProvider implements MessageBodyReader<DataSource>, MessageBodyWriter<DataSource> {
    @SuppressWarnings("ArrayRecordComponent")
    private record Body(byte[] bytes, String getContentType) implements DataSource {
        @Override
        public InputStream getInputStream() {
            return new ByteArrayInputStream(bytes);
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            throw new IOException("The body of a request cannot be written to");
        }

        @Override
        public String getName() {
            return "";
        }
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type == DataSource.class;
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return true;
    }

    @Override
    public DataSource readFrom(
            Class<DataSource> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream in)
            throws IOException {
        return new Body(in.readAllBytes(), mediaType.toString());
    }

    @Override
    public void writeTo(
            DataSource source,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        try (InputStream content = source.getInputStream()) {
            content.transferTo(out);
        }
    }
}
