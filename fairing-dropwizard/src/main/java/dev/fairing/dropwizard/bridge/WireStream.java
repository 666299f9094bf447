package dev.fairing.dropwizard.bridge;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.WireExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The body and the reply of one request, as Jetty's stream. Reads and writes wait on the calling thread, so Jetty never
 * has to ask for a callback, and a worker never needs a second worker to go on.
 */
public class WireStream implements HttpStream {
    private static final int CHUNK_SIZE = 16 * 1024;
    private static final byte[] NO_BODY = {};
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.getAndIncrement();
    private final WireExchange wire;
    private final HttpConfiguration http;
    private final WireBody body;
    private boolean bodyEnded;
    private volatile boolean committed;
    private volatile @Nullable OutputStream out;

    public WireStream(WireExchange wire, HttpConfiguration http) {
        this.wire = wire;
        this.http = http;
        this.body = new WireBody(wire.body());
    }

    /** The same bytes that {@link #read} gives. */
    public final WireBody body() {
        return body;
    }

    @Override
    public String getId() {
        return Long.toString(id);
    }

    @Override
    public Content.Chunk read() {
        long unread = wire.bodyLength() < 0 ? Long.MAX_VALUE : wire.bodyLength() - body.bytesRead();
        if (bodyEnded || unread == 0) {
            return Content.Chunk.EOF;
        }
        try {
            byte[] bytes = new byte[(int) Math.min(unread, CHUNK_SIZE)];
            int count = body.read(bytes);
            bodyEnded = count < 0;
            return bodyEnded ? Content.Chunk.EOF : Content.Chunk.from(ByteBuffer.wrap(bytes, 0, count), false);
        } catch (IOException e) {
            return Content.Chunk.from(e, true);
        }
    }

    /** A read never comes back empty, so there is nothing to wait for. */
    @Override
    public void demand() {}

    /** The transport discards what is left. */
    @Override
    public @Nullable Throwable consumeAvailable() {
        return null;
    }

    @Override
    public void prepareResponse(HttpFields.Mutable headers) {}

    @Override
    public void send(
            MetaData.Request request,
            MetaData.@Nullable Response response,
            boolean last,
            @Nullable ByteBuffer content,
            Callback callback) {
        try {
            // The transport sends 100 Continue itself, when the body is first read.
            if (response == null || response.getStatus() >= 200) {
                write(response, last, content == null ? NO_BODY : BufferUtil.toArray(content));
            }
            if (content != null) {
                content.position(content.limit());
            }
        } catch (IOException e) {
            callback.failed(new EofException(e));
            return;
        } catch (RuntimeException e) {
            callback.failed(e);
            return;
        }
        callback.succeeded();
    }

    private void write(MetaData.@Nullable Response response, boolean last, byte[] bytes) throws IOException {
        if (response != null) {
            ResponseHead head = headOf(response.getStatus(), response.getHttpFields());
            committed = true;
            if (last) {
                JettyFields.send(wire, head, bytes, bytes.length);
                return;
            }
            out = wire.stream(head);
        }
        OutputStream open = out;
        if (open != null) {
            open.write(bytes);
            if (last) {
                open.close();
            }
        }
    }

    /** Throws if the headers are too large to be sent. */
    public final ResponseHead headOf(int status, HttpFields headers) {
        String[] fields = new String[2 * headers.size()];
        int next = 0;
        for (HttpField field : headers) {
            fields[next++] = field.getName();
            fields[next++] = Objects.requireNonNullElse(field.getValue(), "");
        }
        ResponseHead head = ResponseHead.of(status, fields);
        if (JettyFields.sizeOf(head) > Math.max(http.getResponseHeaderSize(), http.getMaxResponseHeaderSize())) {
            throw new HttpException.RuntimeException(500, "Response Header Fields Too Large");
        }
        return head;
    }

    @Override
    public Runnable cancelSend(Throwable cause, Callback callback) {
        return () -> {
            wire.abort();
            callback.failed(cause);
        };
    }

    @Override
    public long getIdleTimeout() {
        return 0;
    }

    @Override
    public void setIdleTimeout(long millis) {}

    @Override
    public boolean isCommitted() {
        return committed;
    }

    @Override
    public void failed(Throwable failure) {
        wire.abort();
    }
}
