package dev.fairing.standalone.providers;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Entities;
import dev.fairing.core.reflection.Generics;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.multipart.PartsReader;
import dev.fairing.standalone.multipart.PartsWriter;
import dev.fairing.standalone.request.Fields;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NoContentException;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/** The readers and writers of Jakarta REST 4.2.4 for text, bytes, streams, files, forms, parts and plain values. */
public final class StandardEntities {
    private StandardEntities() {}

    public static List<Object> providers(int maxFormFields) {
        return List.of(
                new Text(),
                new Bytes(),
                new ByteStream(),
                new CharacterStream(),
                new Streamed(),
                new FileContent(),
                new FormEntity(maxFormFields),
                new FormMap(maxFormFields),
                new PartsReader(),
                new PartsWriter.Declared(),
                new PartsWriter.Undeclared(),
                new PlainValue());
    }

    /** Spares each provider the arguments that it does not use. */
    private abstract static class Writing<T> implements MessageBodyWriter<T> {
        abstract void write(T entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException;

        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return true;
        }

        @Override
        public final void writeTo(
                T entity,
                Class<?> type,
                Type genericType,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            write(entity, mediaType, headers, out);
        }
    }

    private abstract static class Both<T> extends Writing<T> implements MessageBodyReader<T> {
        abstract T read(Class<T> type, Annotation[] annotations, MediaType mediaType, InputStream in)
                throws IOException;

        /** What is read is no subclass of the declared type, so only that type itself will do. */
        @Override
        public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return type == Generics.erase(Generics.argument(getClass(), MessageBodyReader.class));
        }

        @Override
        public final T readFrom(
                Class<T> type,
                Type genericType,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            return read(type, annotations, mediaType, in);
        }
    }

    @Produces({MediaType.TEXT_PLAIN, MediaType.WILDCARD})
    private static final class Text extends Both<String> {
        @Override
        String read(Class<String> type, Annotation[] annotations, MediaType mediaType, InputStream in)
                throws IOException {
            return new String(in.readAllBytes(), MediaTypes.requestCharset(mediaType));
        }

        @Override
        void write(String entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            Entities.expectQuickWriter(entity, out);
            out.write(entity.getBytes(MediaTypes.charset(type)));
        }
    }

    @Produces({MediaType.APPLICATION_OCTET_STREAM, MediaType.WILDCARD})
    private static final class Bytes extends Both<byte[]> {
        @Override
        byte[] read(Class<byte[]> type, Annotation[] annotations, MediaType mediaType, InputStream in)
                throws IOException {
            return in.readAllBytes();
        }

        @Override
        void write(byte[] entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            Entities.expectQuickWriter(entity, out);
            out.write(entity);
        }
    }

    @Produces({MediaType.APPLICATION_OCTET_STREAM, MediaType.WILDCARD})
    private static final class ByteStream extends Both<InputStream> {
        @Override
        InputStream read(Class<InputStream> type, Annotation[] annotations, MediaType mediaType, InputStream in) {
            return in;
        }

        @Override
        void write(InputStream entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            try (entity) {
                entity.transferTo(out);
            }
        }
    }

    @Produces({MediaType.TEXT_PLAIN, MediaType.WILDCARD})
    private static final class CharacterStream extends Both<Reader> {
        @Override
        Reader read(Class<Reader> type, Annotation[] annotations, MediaType mediaType, InputStream in) {
            return new InputStreamReader(in, MediaTypes.requestCharset(mediaType));
        }

        @Override
        void write(Reader entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            try (entity) {
                Writer writer = new OutputStreamWriter(out, MediaTypes.charset(type));
                entity.transferTo(writer);
                writer.flush();
            }
        }
    }

    @Produces({MediaType.APPLICATION_OCTET_STREAM, MediaType.WILDCARD})
    private static final class Streamed extends Writing<StreamingOutput> {
        @Override
        void write(StreamingOutput entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            entity.write(out);
        }
    }

    @Produces({MediaType.APPLICATION_OCTET_STREAM, MediaType.WILDCARD})
    private static final class FileContent extends Both<File> {
        @Override
        File read(Class<File> type, Annotation[] annotations, MediaType mediaType, InputStream in) throws IOException {
            return RequestState.current().spool().copy(in).toFile();
        }

        @Override
        void write(File entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            Files.copy(entity.toPath(), out);
        }
    }

    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Produces(MediaType.APPLICATION_FORM_URLENCODED)
    private static final class FormEntity extends Both<Form> {
        private final int maxFields;

        FormEntity(int maxFields) {
            this.maxFields = maxFields;
        }

        @Override
        Form read(Class<Form> type, Annotation[] annotations, MediaType mediaType, InputStream in) throws IOException {
            return new Form(readForm(annotations, mediaType, in, maxFields));
        }

        @Override
        void write(Form entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            writeForm(entity.asMap(), type, out);
        }
    }

    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @Produces(MediaType.APPLICATION_FORM_URLENCODED)
    private static final class FormMap extends Both<MultivaluedMap<String, String>> {
        private final int maxFields;

        FormMap(int maxFields) {
            this.maxFields = maxFields;
        }

        @Override
        MultivaluedMap<String, String> read(
                Class<MultivaluedMap<String, String>> type,
                Annotation[] annotations,
                MediaType mediaType,
                InputStream in)
                throws IOException {
            return readForm(annotations, mediaType, in, maxFields);
        }

        @Override
        void write(
                MultivaluedMap<String, String> entity,
                MediaType type,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            writeForm(entity, type, out);
        }
    }

    private static MultivaluedMap<String, String> readForm(
            Annotation[] annotations, MediaType type, InputStream in, int maxFields) throws IOException {
        return Fields.ofForm(in.readAllBytes(), type, maxFields)
                .toMap(Arrays.stream(annotations).noneMatch(Encoded.class::isInstance));
    }

    private static void writeForm(MultivaluedMap<String, String> form, MediaType type, OutputStream out)
            throws IOException {
        Charset charset = MediaTypes.charset(type);
        StringJoiner text = new StringJoiner("&");
        form.forEach((name, values) -> values.forEach(
                value -> text.add(URLEncoder.encode(name, charset) + "=" + URLEncoder.encode(value, charset))));
        out.write(text.toString().getBytes(US_ASCII));
    }

    @Consumes(MediaType.TEXT_PLAIN)
    @Produces(MediaType.TEXT_PLAIN)
    private static final class PlainValue extends Both<Object> {
        /** Reading a number takes time that grows with the square of its length. */
        private static final int MAX_LENGTH = 1000;

        private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.ofEntries(
                Map.entry(Boolean.class, Boolean::valueOf),
                Map.entry(Character.class, text -> text.charAt(0)),
                Map.entry(Byte.class, Byte::valueOf),
                Map.entry(Short.class, Short::valueOf),
                Map.entry(Integer.class, Integer::valueOf),
                Map.entry(Long.class, Long::valueOf),
                Map.entry(Float.class, Float::valueOf),
                Map.entry(Double.class, Double::valueOf),
                Map.entry(BigInteger.class, BigInteger::new),
                Map.entry(BigDecimal.class, BigDecimal::new),
                Map.entry(Number.class, BigDecimal::new));

        @Override
        public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return PARSERS.containsKey(Generics.boxed(type));
        }

        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return Number.class.isAssignableFrom(type) || PARSERS.containsKey(type);
        }

        @Override
        Object read(Class<Object> type, Annotation[] annotations, MediaType mediaType, InputStream in)
                throws IOException {
            byte[] bytes = in.readNBytes(MAX_LENGTH + 1);
            if (bytes.length > MAX_LENGTH) {
                throw new BadRequestException(
                        "The request body is longer than the " + MAX_LENGTH + " bytes that a plain value may have");
            }
            String text = new String(bytes, MediaTypes.requestCharset(mediaType)).strip();
            if (text.isEmpty()) {
                throw new NoContentException("An empty body is no " + type.getSimpleName());
            }
            try {
                return requireNonNull(PARSERS.get(Generics.boxed(type))).apply(text);
            } catch (NumberFormatException e) {
                throw new BadRequestException("The request body is not a valid " + type.getSimpleName(), e);
            }
        }

        @Override
        void write(Object entity, MediaType type, MultivaluedMap<String, Object> headers, OutputStream out)
                throws IOException {
            out.write(entity.toString().getBytes(MediaTypes.charset(type)));
        }
    }
}
