package dev.fairing.standalone.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.fairing.core.engine.Entities;
import dev.fairing.core.reflection.Generics;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.providers.Preparable;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Providers;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON with Jackson. A route keeps a copy that has its {@link ObjectReader} and writer ready. */
@Produces({MediaType.APPLICATION_JSON, MediaType.WILDCARD})
public final class JsonProvider implements MessageBodyReader<Object>, MessageBodyWriter<Object>, Preparable {
    private final Supplier<ObjectMapper> mapper;
    private final @Nullable Integer maxDepth;

    @Context
    private @Nullable Providers providers;

    /** @param maxDepth null leaves each mapper its own limit */
    public JsonProvider(Supplier<ObjectMapper> mapper, @Nullable Integer maxDepth) {
        this.mapper = mapper;
        this.maxDepth = maxDepth;
    }

    @Override
    public Prepared prepare(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        ContextResolver<ObjectMapper> resolver =
                requireNonNull(providers).getContextResolver(ObjectMapper.class, mediaType);
        ObjectMapper chosen =
                Objects.requireNonNullElseGet(resolver == null ? null : resolver.getContext(type), mapper);
        Class<?> view = Arrays.stream(annotations)
                .flatMap(annotation ->
                        annotation instanceof JsonView views ? Arrays.stream(views.value()) : Stream.empty())
                .findFirst()
                .orElse(null);
        // The declared type arguments, on the entity's own class: the declared class would hide a subclass's
        // properties.
        ObjectWriter writer = genericType instanceof ParameterizedType
                        && Generics.erase(genericType).isAssignableFrom(type)
                ? chosen.writerFor(
                        chosen.getTypeFactory().constructSpecializedType(chosen.constructType(genericType), type))
                : chosen.writer();
        return new Prepared(chosen, maxDepth, genericType, view, view == null ? writer : writer.withView(view));
    }

    private static boolean isJson(MediaType type) {
        String subtype = type.getSubtype().toLowerCase(Locale.ROOT);
        return subtype.equals("json") || subtype.endsWith("+json");
    }

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return isJson(mediaType);
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return isJson(mediaType);
    }

    @Override
    public @Nullable Object readFrom(
            Class<Object> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream in)
            throws IOException {
        return prepare(type, genericType, annotations, mediaType)
                .readFrom(type, genericType, annotations, mediaType, headers, in);
    }

    @Override
    public void writeTo(
            Object entity,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        prepare(type, genericType, annotations, mediaType)
                .writeTo(entity, type, genericType, annotations, mediaType, headers, out);
    }

    static final class Prepared implements MessageBodyReader<Object>, MessageBodyWriter<Object> {
        private final ObjectMapper mapper;
        private final @Nullable Integer maxDepth;
        private final Type genericType;
        private final @Nullable Class<?> view;
        private final ObjectWriter writer;
        private volatile @Nullable ObjectReader reader;

        Prepared(
                ObjectMapper mapper,
                @Nullable Integer maxDepth,
                Type genericType,
                @Nullable Class<?> view,
                ObjectWriter writer) {
            this.maxDepth = maxDepth;
            this.mapper = mapper;
            this.genericType = genericType;
            this.view = view;
            this.writer = writer;
        }

        @Override
        public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return isJson(mediaType);
        }

        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return isJson(mediaType);
        }

        /** An empty body gives null, as in Dropwizard, for a {@code @NotNull} to refuse. */
        @Override
        public @Nullable Object readFrom(
                Class<Object> type,
                Type unused,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            ObjectReader json = reader();
            Charset charset = MediaTypes.requestCharset(mediaType);
            try (JsonParser parser = charset.equals(UTF_8)
                    ? json.createParser(in)
                    : json.createParser(new InputStreamReader(in, charset.newDecoder()))) {
                return parser.nextToken() == null ? null : json.readValue(parser);
            } catch (CharConversionException | CharacterCodingException e) {
                throw new JsonParseException(null, "The body is not text in its charset", e);
            }
        }

        private ObjectReader reader() {
            ObjectReader json = reader;
            if (json == null) {
                json = mapper.readerFor(mapper.constructType(genericType))
                        .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
                json = view == null ? json : json.withView(view);
                if (maxDepth != null) {
                    // On a copy, since the application may use its mapper for other things.
                    JsonFactory factory = mapper.getFactory().copy().setCodec(mapper);
                    json = json.with(factory.setStreamReadConstraints(factory.streamReadConstraints()
                            .rebuild()
                            .maxNestingDepth(maxDepth)
                            .build()));
                }
                reader = json;
            }
            return json;
        }

        @Override
        public void writeTo(
                Object entity,
                Class<?> type,
                Type unused,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            Entities.expectQuickWriter(entity, out);
            Charset charset = MediaTypes.charset(mediaType);
            try {
                if (charset.equals(UTF_8)) {
                    writer.writeValue(out, entity);
                } else {
                    // Escapes keep the characters that the charset lacks.
                    (charset.contains(UTF_8) ? writer : writer.with(JsonWriteFeature.ESCAPE_NON_ASCII))
                            .writeValue(new OutputStreamWriter(out, charset), entity);
                }
            } catch (JsonProcessingException e) {
                // Unwrapped, it would be mapped as bad JSON from the client.
                throw new ProcessingException("Cannot write " + type.getName() + " as JSON", e);
            }
        }
    }
}
