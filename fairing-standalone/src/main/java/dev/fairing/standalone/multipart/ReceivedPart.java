package dev.fairing.standalone.multipart;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NoContentException;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Providers;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a request, whose content is a stretch of the {@link PartStore}. */
final class ReceivedPart extends Part {
    record Stretch(PartStore store, long from, long to) {}

    private final RequestState request;
    private final Stretch content;
    private @Nullable String text;

    ReceivedPart(
            RequestState request,
            Map<String, String> disposition,
            MediaType type,
            MultivaluedMap<String, String> headers,
            Stretch content) {
        super(disposition.getOrDefault("name", ""), disposition.get("filename"), type, headers);
        this.request = request;
        this.content = content;
    }

    @Override
    InputStream open() {
        return content.store.read(content.from, content.to);
    }

    @Override
    Providers providers() {
        return request.settings().providers();
    }

    /** The content as a form field. This does not count as taking it. */
    String text() throws IOException {
        if (text == null) {
            content.store.countBuffered(content.to - content.from);
            text = new String(open().readAllBytes(), MediaTypes.requestCharset(getMediaType()));
        }
        return text;
    }

    /** In the request's scope, as the caller may be a thread of the application's. */
    @Override
    <T> T read(MessageBodyReader<T> reader, Class<T> type, Type genericType) throws IOException {
        if (type != InputStream.class && type != Reader.class && type != File.class) {
            content.store.countBuffered(content.to - content.from);
        }
        List<T> value = new ArrayList<>(1);
        try {
            request.runInScope(() -> {
                try {
                    value.add(super.read(reader, type, genericType));
                } catch (NoContentException e) {
                    throw new BadRequestException("A part that needs content is empty", e);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        return value.get(0);
    }

    @Override
    RuntimeException noReader(Type genericType) {
        // The API asks for this class. The cause makes it a 415, since it was the client that chose the media type.
        return new IllegalArgumentException(
                super.noReader(genericType).getMessage(),
                new RequestBodyException(415, "A part has a media type that is not supported"));
    }
}
