package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.bridge.WireStream;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.internal.HttpChannelState;
import org.eclipse.jetty.server.internal.ResponseHttpFields;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * A finished direct request, made again from Jetty's own classes for a request log. Such a log gets its byte counts
 * from those classes alone, so the same numbers of bytes are read from and written to this stream, which has no client.
 */
final class Replay extends WireStream {
    private static final ByteBuffer FILLER = ByteBuffer.allocate(64 * 1024).asReadOnlyBuffer();

    private final DirectRequest request;
    private final DirectResponse response;
    private long unread;

    Replay(DirectRequest request, DirectResponse response) {
        super(request.wire, request.getConnectionMetaData().getHttpConfiguration(), Runnable::run);
        this.request = request;
        this.response = response;
        this.unread = request.wireStream().body().bytesRead();
    }

    /** @param shown supplies the attributes, and all that a customizer may have changed */
    void logTo(RequestLog log, Request shown) {
        HttpChannelState channel = new HttpChannelState(request.getConnectionMetaData());
        channel.setHttpStream(this);
        channel.onRequest(request.metaData());
        while (unread > 0) {
            channel.getRequest().read();
        }
        Response copy = channel.getResponse();
        if (response.getStatus() > 0) {
            copy.setStatus(response.getStatus());
        }
        HttpFields.Mutable headers = ((ResponseHttpFields) copy.getHeaders()).getMutableHttpFields();
        headers.clear();
        for (long unwritten = response.bytesWritten(); unwritten > 0; unwritten -= FILLER.capacity()) {
            copy.write(false, filler(unwritten), Callback.NOOP);
        }
        headers.add(response.getHeaders());
        log.log(new Shown(channel.getRequest(), shown), copy);
    }

    private static ByteBuffer filler(long most) {
        return FILLER.slice(0, (int) Math.min(most, FILLER.capacity()));
    }

    @Override
    public Content.Chunk read() {
        ByteBuffer bytes = filler(unread);
        unread -= bytes.remaining();
        return Content.Chunk.from(bytes, false);
    }

    @Override
    public void send(
            MetaData.Request ignored,
            MetaData.@Nullable Response head,
            boolean last,
            @Nullable ByteBuffer content,
            Callback callback) {
        callback.succeeded();
    }

    private static final class Shown extends Request.AttributesWrapper {
        private final Request original;

        Shown(Request copy, Request original) {
            super(copy, original);
            this.original = original;
        }

        @Override
        public String getId() {
            return original.getId();
        }

        @Override
        public HttpURI getHttpURI() {
            return original.getHttpURI();
        }

        @Override
        public HttpFields getHeaders() {
            return original.getHeaders();
        }

        @Override
        public ConnectionMetaData getConnectionMetaData() {
            return original.getConnectionMetaData();
        }

        @Override
        public boolean isSecure() {
            return original.isSecure();
        }

        @Override
        public long getHeadersNanoTime() {
            return original.getHeadersNanoTime();
        }
    }
}
