package dev.fairing.standalone.multipart;

import dev.fairing.standalone.message.HeaderMap;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Providers;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds a part, on any thread. */
public final class PartBuilder implements EntityPart.Builder {
    private final String name;
    private final Supplier<Providers> fallback;
    private final MultivaluedMap<String, String> headers = new HeaderMap<>();
    private @Nullable String fileName;
    private BuiltPart.@Nullable Content content;

    /** @param fallback the readers and writers for a part that is both built and used outside any request */
    public PartBuilder(@Nullable String name, Supplier<Providers> fallback) {
        this.name = Part.given(name, "name");
        this.fallback = fallback;
    }

    @Override
    public PartBuilder mediaType(MediaType type) {
        return header(HttpHeaders.CONTENT_TYPE, Part.given(type, "media type").toString());
    }

    @Override
    public PartBuilder mediaType(String type) {
        return mediaType(MediaType.valueOf(Part.given(type, "media type")));
    }

    @Override
    public PartBuilder header(String header, String... values) {
        if (!PartHeaders.isName(Part.given(header, "header name"))) {
            throw new IllegalArgumentException("The name of a part's header must be a token");
        }
        headers.remove(header);
        for (String value : Part.given(values, "header value")) {
            headers.add(header, Part.given(value, "header value"));
        }
        return this;
    }

    @Override
    public PartBuilder headers(MultivaluedMap<String, String> more) {
        Part.given(more, "headers").forEach((header, values) -> header(header, values.toArray(String[]::new)));
        return this;
    }

    @Override
    public PartBuilder fileName(String fileName) {
        this.fileName = Part.given(fileName, "file name");
        return this;
    }

    @Override
    public PartBuilder content(InputStream stream) {
        return content(stream, InputStream.class);
    }

    @Override
    public <T> PartBuilder content(T value, Class<? extends T> type) {
        content = new BuiltPart.Content(Part.given(value, "content"), Part.given(type, "type"), type);
        return this;
    }

    @Override
    public <T> PartBuilder content(T value, GenericType<T> type) {
        content = new BuiltPart.Content(
                Part.given(value, "content"), Part.given(type, "type").getRawType(), type.getType());
        return this;
    }

    @Override
    public EntityPart build() {
        if (content == null) {
            throw new IllegalStateException("The part '" + name + "' has no content");
        }
        MultivaluedMap<String, String> all = new HeaderMap<>(headers);
        // Headers that were copied from another part must not rename this one.
        all.putSingle(HttpHeaders.CONTENT_DISPOSITION, PartHeaders.disposition(name, fileName));
        all.putIfAbsent(
                HttpHeaders.CONTENT_TYPE,
                List.of(fileName == null ? MediaType.TEXT_PLAIN : MediaType.APPLICATION_OCTET_STREAM));
        MediaType type = MediaType.valueOf(all.getFirst(HttpHeaders.CONTENT_TYPE));
        Providers known = RequestState.currentProviders();
        if (known == null) {
            return new BuiltPart(
                    name,
                    fileName,
                    type,
                    all,
                    content,
                    () -> Objects.requireNonNullElseGet(RequestState.currentProviders(), fallback));
        }
        BuiltPart part = new BuiltPart(name, fileName, type, all, content, () -> known);
        part.writer();
        return part;
    }
}
