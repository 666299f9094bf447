package dev.fairing.standalone.request;

import dev.fairing.standalone.message.InterceptorChain;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Runs a request body through its reader interceptors, and then its reader. */
final class ReaderChain extends InterceptorChain implements ReaderInterceptorContext {
    private final RequestState state;
    private final EntityReader declared;
    private final Iterator<ReaderInterceptor> interceptors;
    private MediaType mediaType;
    private InputStream stream;

    ReaderChain(RequestState state, EntityReader declared, MediaType mediaType, InputStream stream) {
        super(state.requestContext(), declared.type, declared.genericType, declared.annotations);
        this.state = state;
        this.declared = declared;
        this.interceptors = state.call.filters().reader().iterator();
        this.mediaType = mediaType;
        this.stream = stream;
    }

    @Override
    public @Nullable Object proceed() throws IOException {
        if (interceptors.hasNext()) {
            return interceptors.next().aroundReadFrom(this);
        }
        boolean unchanged = getType() == declared.type
                && getGenericType().equals(declared.genericType)
                && Arrays.equals(getAnnotations(), declared.annotations);
        EntityReader reader = unchanged ? declared : new EntityReader(getType(), getGenericType(), getAnnotations());
        // The limit comes last, so that it counts what an interceptor has inflated.
        return reader.read(
                state.settings.providers(),
                mediaType,
                getHeaders(),
                reader.streams() ? stream : state.body().limited(stream, reader.spools()));
    }

    @Override
    public InputStream getInputStream() {
        return stream;
    }

    @Override
    public void setInputStream(InputStream stream) {
        this.stream = stream;
    }

    @Override
    public MultivaluedMap<String, String> getHeaders() {
        return state.headers().mutable();
    }

    @Override
    public MediaType getMediaType() {
        return mediaType;
    }

    @Override
    public void setMediaType(MediaType mediaType) {
        this.mediaType = mediaType;
    }
}
