package dev.fairing.dropwizard.gzip;

import dev.fairing.content.coding.WholeGzip;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.memory.BodyBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;

/**
 * One reply that may be compressed. Its first write decides how:
 *
 * <ul>
 *   <li>A body that is all in that write is compressed at once.
 *   <li>An entity that has been {@linkplain #expect announced} is collected. The head is committed at once, as on Jetty. The
 *       body is compressed at the last write, since a servlet filter may add to it until then.
 *   <li>Anything else passes on to Jetty's gzip handler.
 * </ul>
 *
 * <p>Writes come one at a time. A failure may come from any thread, so the buffer has a lock.
 */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
final class QuickGzipResponse extends Response.Wrapper implements Callback {
    private final GzipHandler settings;
    private final Callback done;
    private final Runnable beforeBareHead;
    private final BodyBuffer collected = new BodyBuffer();
    private int expected;
    private boolean begun;
    private volatile boolean collecting;
    private boolean released;

    /** Compresses piece by piece, once a filter has added more than the buffer takes. */
    private @Nullable GZIPOutputStream overflow;

    private final ByteArrayOutputStream overflowed = new ByteArrayOutputStream(0);

    QuickGzipResponse(GzipHandler settings, Request request, Response jettys, Callback done, Runnable beforeBareHead) {
        super(request, jettys);
        this.settings = settings;
        this.done = done;
        this.beforeBareHead = beforeBareHead;
    }

    /** With {@code syncFlush}, each write must reach the client. */
    void expect(int length) {
        expected = settings.isSyncFlush() ? 0 : length;
    }

    @Override
    public void write(boolean last, @Nullable ByteBuffer given, Callback callback) {
        ByteBuffer content = given == null ? BufferUtil.EMPTY_BUFFER : given;
        boolean first = !begun;
        begun = true;
        if (first
                && last
                && content.remaining() <= Exchange.MAX_ONE_WRITE
                && content.hasRemaining()
                && compresses(content.remaining())) {
            QuickGzip.mark(getHeaders());
            byte[] plain = BufferUtil.toArray(content);
            content.position(content.limit());
            super.write(true, ByteBuffer.wrap(WholeGzip.compress(plain, 0, plain.length)), callback);
        } else if (collecting || (first && !last && expected > 0 && compresses(-1) && makeRoom())) {
            collect(first, last, content, callback);
        } else {
            super.write(last, given, callback);
        }
    }

    /** @param whole the body's length, or -1 if more may follow */
    private boolean compresses(int whole) {
        HttpFields headers = getHeaders();
        long declared = headers.getLongField(HttpHeader.CONTENT_LENGTH);
        return QuickGzip.compresses(
                settings,
                getStatus(),
                headers.get(HttpHeader.CONTENT_TYPE),
                headers.get(HttpHeader.CONTENT_ENCODING),
                declared < 0 ? whole : declared);
    }

    private synchronized boolean makeRoom() {
        return !released && collected.makeRoom(expected);
    }

    private void collect(boolean first, boolean last, ByteBuffer content, Callback callback) {
        if (first) {
            QuickGzip.mark(getHeaders());
            beforeBareHead.run();
        }
        collecting = !last;
        ByteBuffer packed;
        try {
            packed = add(last, content);
        } catch (IOException e) {
            callback.failed(e);
            return;
        }
        if (first || last || packed.hasRemaining()) {
            super.write(last, packed, callback);
        } else {
            callback.succeeded();
        }
    }

    /** Returns the compressed bytes that are ready. */
    private synchronized ByteBuffer add(boolean last, ByteBuffer content) throws IOException {
        if (released) {
            throw new EofException("The request is over");
        }
        if (overflow == null && collected.add(content)) {
            return last
                    ? ByteBuffer.wrap(WholeGzip.compress(collected.array(), 0, collected.size()))
                    : BufferUtil.EMPTY_BUFFER;
        }
        if (overflow == null) {
            overflow = new GZIPOutputStream(overflowed);
            overflow.write(collected.array(), 0, collected.size());
        }
        BufferUtil.writeTo(content, overflow);
        if (last) {
            overflow.close();
        }
        ByteBuffer ready = ByteBuffer.wrap(overflowed.toByteArray());
        overflowed.reset();
        return ready;
    }

    /** The buffer is kept until the request ends, so that its limit also bounds what waits for a stalled client. */
    synchronized void release() {
        released = true;
        collected.release();
    }

    @Override
    public void succeeded() {
        if (collecting) {
            write(true, null, this);
        } else {
            release();
            done.succeeded();
        }
    }

    @Override
    public void failed(Throwable cause) {
        release();
        done.failed(cause);
    }

    @Override
    public InvocationType getInvocationType() {
        return done.getInvocationType();
    }
}
