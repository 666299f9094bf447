package dev.fairing.standalone.multipart;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.NotAcceptableException;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes a list of parts, one after another as their content comes. */
public abstract class PartsWriter implements MessageBodyWriter<List<EntityPart>> {
    /** For a list that is declared to hold parts, which is a form unless the resource says otherwise. */
    @Produces({MediaType.MULTIPART_FORM_DATA, "multipart/*"})
    public static final class Declared extends PartsWriter {
        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return Generics.argument(genericType, List.class) == EntityPart.class;
        }
    }

    /** For a list in a Response, which has lost its element type. It offers no type, so other lists stay JSON. */
    @Produces("multipart/*")
    public static final class Undeclared extends PartsWriter {
        @Override
        public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
            return genericType instanceof Class<?> && MediaTypes.isConcrete(mediaType);
        }
    }

    private PartsWriter() {}

    @Override
    public final void writeTo(
            List<EntityPart> parts,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        // A client can ask for any untyped list as multipart.
        if (!((List<?>) parts).stream().allMatch(EntityPart.class::isInstance)) {
            throw new NotAcceptableException();
        }
        int written = 0;
        try {
            String boundary = boundary(mediaType, headers);
            for (EntityPart part : parts) {
                out.write(("--" + boundary + "\r\n").getBytes(US_ASCII));
                out.write(PartHeaders.format(part));
                writeContent(part, out);
                written++;
                out.write("\r\n".getBytes(US_ASCII));
            }
            out.write(("--" + boundary + "--\r\n").getBytes(US_ASCII));
        } catch (IOException | RuntimeException e) {
            for (EntityPart unsent : parts.subList(written, parts.size())) {
                if (unsent instanceof BuiltPart built) {
                    built.discard(e);
                }
            }
            throw e;
        }
    }

    /** A boundary of our own is random, so that content from a user cannot hold it. */
    private static String boundary(MediaType type, MultivaluedMap<String, Object> headers) {
        Map<String, String> parameters = new HashMap<>(type.getParameters());
        String boundary = parameters.computeIfAbsent(
                "boundary", unused -> UUID.randomUUID().toString());
        if (!PartSplitter.isBoundary(boundary)) {
            throw new IllegalArgumentException("A multipart boundary must have 1 to 70 ASCII characters");
        }
        headers.putSingle(HttpHeaders.CONTENT_TYPE, new MediaType(type.getType(), type.getSubtype(), parameters));
        return boundary;
    }

    private static void writeContent(EntityPart part, OutputStream out) throws IOException {
        if (part instanceof BuiltPart built && !built.isTaken()) {
            built.writeTo(out);
        } else {
            try (InputStream content = part.getContent()) {
                content.transferTo(out);
            }
        }
    }
}
