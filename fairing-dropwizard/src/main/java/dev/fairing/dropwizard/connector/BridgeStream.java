package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.WireExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The body and the reply of a bridged request. Reads and writes wait on the calling thread, so Jetty never has to ask
 * for a callback, and a worker never needs a second worker to go on.
 */
final class BridgeStream implements HttpStream {
    private static final int CHUNK_SIZE = 16 * 1024;
    private static final byte[] NO_BODY = {};
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.getAndIncrement();
    private final WireExchange wire;
    private final HttpConfiguration http;
    private final BridgeConnection connection;
    private final HttpChannel channel;
    private long unread;
    private volatile boolean committed;
    private volatile @Nullable OutputStream out;

    BridgeStream(WireExchange wire, HttpConfiguration http, BridgeConnection connection, HttpChannel channel) {
        this.wire = wire;
        this.http = http;
        this.connection = connection;
        this.channel = channel;
        this.unread = wire.bodyLength() < 0 ? Long.MAX_VALUE : wire.bodyLength();
    }

    @Override
    public String getId() {
        return Long.toString(id);
    }

    @Override
    public Content.Chunk read() {
        if (unread == 0) {
            return Content.Chunk.EOF;
        }
        try {
            byte[] bytes = new byte[(int) Math.min(unread, CHUNK_SIZE)];
            int count = wire.body().read(bytes);
            unread = count < 0 ? 0 : unread - count;
            return count < 0 ? Content.Chunk.EOF : Content.Chunk.from(ByteBuffer.wrap(bytes, 0, count), false);
        } catch (IOException e) {
            return Content.Chunk.from(JettyFailures.ofRead(e), true);
        }
    }

    /** Asked for only by code that demands before it reads. */
    @Override
    public void demand() {
        wire.resume(() -> {
            Runnable reader = channel.onContentAvailable();
            if (reader != null) {
                reader.run();
            }
        });
    }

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
            ResponseHead head = headOf(response);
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

    private ResponseHead headOf(MetaData.Response response) {
        List<String> fields = new ArrayList<>(2 * response.getHttpFields().size());
        for (HttpField field : response.getHttpFields()) {
            Collections.addAll(fields, field.getName(), Objects.requireNonNullElse(field.getValue(), ""));
        }
        ResponseHead head = new ResponseHead(response.getStatus(), null, fields);
        if (JettyHeads.sizeOf(head) > Math.max(http.getResponseHeaderSize(), http.getMaxResponseHeaderSize())) {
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
    public void succeeded() {
        connection.recycle(channel);
    }

    @Override
    public void failed(Throwable failure) {
        wire.abort();
    }
}
