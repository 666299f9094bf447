package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.core.memory.BodyBuffer;
import jakarta.ws.rs.HttpMethod;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes an entity from its writer. One that fits the buffer is sent whole, with a length, and can be replaced by an
 * error until then. A larger one commits the head and flows through the buffer as fast as the client reads.
 *
 * <p>A larger one that is to be {@linkplain #collect collected} commits its head at the same point, but nothing is sent
 * until it is complete, or has outgrown its {@link BodyBuffer}.
 */
final class EntityStream extends OutputStream implements EngineOutput {
    private static final Logger LOG = LoggerFactory.getLogger(EntityStream.class);
    private static final int BUFFER_SIZE = 32 * 1024;
    private static final byte[] EMPTY = {};

    private final Exchange exchange;
    private final Reply reply;
    private byte[] buffer = EMPTY;
    private int count;
    private boolean ignoreFlushes;
    private boolean committed;
    private boolean unwanted;
    private boolean finished;
    private boolean collects;
    private int longestCollected;
    private @Nullable ResponseHead head;
    private @Nullable BodyBuffer collected;
    private @Nullable OutputStream wire;
    private @Nullable Closeable rest;

    EntityStream(Exchange exchange, Reply reply) {
        this.exchange = exchange;
        this.reply = reply;
    }

    void ignoreFlushes() {
        ignoreFlushes = true;
    }

    void collect() {
        collects = true;
    }

    @Override
    public void write(int b) throws IOException {
        if (collected != null) {
            write(new byte[] {(byte) b}, 0, 1);
            return;
        }
        if (count == buffer.length) {
            makeRoom(1);
        }
        buffer[count++] = (byte) b;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (collects && !committed && length > reply.heldBytes() - count) {
            startCollecting();
        }
        if (collected != null) {
            if (length <= longestCollected - collected.size()
                    && collected.add(ByteBuffer.wrap(bytes, offset, length))) {
                return;
            }
            drain();
        }
        int done = 0;
        if (!committed && length > reply.heldBytes() - count) {
            done = commitWith(bytes, offset, length);
        }
        while (done < length) {
            if (count == buffer.length) {
                makeRoom(length - done);
            }
            int part = Math.min(length - done, buffer.length - count);
            System.arraycopy(bytes, offset + done, buffer, count, part);
            count += part;
            done += part;
        }
    }

    /**
     * Sends what was held together with the start of the write that outgrew it, and returns how much of that it took. Jetty
     * would take a smaller first piece into a buffer of its own, and keep that until the reply ends.
     */
    private int commitWith(byte[] bytes, int offset, int length) throws IOException {
        int part = Math.min(length, Math.max(0, BUFFER_SIZE - count));
        buffer = Arrays.copyOf(buffer, Math.max(buffer.length, count + part));
        System.arraycopy(bytes, offset, buffer, count, part);
        count += part;
        drain();
        return part;
    }

    private void startCollecting() {
        collects = false;
        longestCollected = exchange.longestCollected();
        ResponseHead first = reply.head();
        BodyBuffer whole = new BodyBuffer();
        if (hasBody(first) && whole.add(ByteBuffer.wrap(buffer, 0, count))) {
            head = first;
            collected = whole;
            committed = true;
            count = 0;
        }
    }

    private boolean hasBody(ResponseHead first) {
        return first.allowsBody() && !exchange.method().equals(HttpMethod.HEAD);
    }

    private void makeRoom(int wanted) throws IOException {
        if (finished) {
            throw new IOException("The reply has ended");
        }
        int limit = committed ? BUFFER_SIZE : reply.heldBytes();
        if (buffer.length >= limit) {
            drain();
        }
        if (count == buffer.length) {
            buffer = Arrays.copyOf(buffer, (int)
                    Math.min(committed ? BUFFER_SIZE : limit, Math.max(2L * count, (long) count + wanted)));
        }
    }

    @Override
    public void flush() throws IOException {
        if (!ignoreFlushes && !finished && collected == null && (committed || reply.flushCommits())) {
            drain();
        }
    }

    /** Does nothing: a try-with-resources closes its stream on failure too, and must not make a torn reply look whole. */
    @Override
    public void close() {}

    @Override
    public boolean sendStored(StoredBody body) {
        if (committed || count > 0 || !exchange.sendStored(reply.head(), body)) {
            return false;
        }
        committed = true;
        finished = true;
        return true;
    }

    @Override
    public boolean mayBlock() {
        return exchange.mayBlock();
    }

    @Override
    public void finishOnWorker(Closeable work) {
        rest = work;
    }

    boolean needsWorker() {
        return rest != null;
    }

    void finish() throws IOException {
        if (finished) {
            return;
        }
        if (rest != null) {
            rest.close();
        }
        if (!committed) {
            ResponseHead whole = reply.head();
            committed = true;
            exchange.send(whole, buffer, count);
        } else if (!sendCollected()) {
            drain();
            requireNonNull(wire).close();
        }
        finished = true;
        buffer = EMPTY;
        count = 0;
    }

    private boolean hasDeclaredLength(int length) {
        long declared = requireNonNull(head).declaredLength();
        return declared < 0 || declared == length;
    }

    /** Returns false if the reply must be streamed. */
    private boolean sendCollected() throws IOException {
        BodyBuffer whole = collected;
        if (whole == null || !hasDeclaredLength(whole.size())) {
            return false;
        }
        boolean taken = true;
        try {
            taken = exchange.sendLong(requireNonNull(head), whole.array(), whole.size());
            return taken;
        } catch (IOException e) {
            unwanted = true;
            throw e;
        } finally {
            if (taken) {
                collected = null;
                whole.release();
            }
        }
    }

    /** Ends a committed reply whose writer has failed. What was collected goes out first, as it would have by now. */
    void abort() {
        try {
            if (collected != null) {
                drain();
            }
        } catch (IOException | RuntimeException unsent) {
            LOG.debug("The start of a failed reply could not be sent", unsent);
        } finally {
            exchange.abort();
        }
    }

    private void drain() throws IOException {
        BodyBuffer earlier = collected;
        collected = null;
        if (unwanted) {
            throw new IOException("The client takes no more of this reply");
        }
        try {
            if (wire == null) {
                ResponseHead first = head == null ? reply.head() : head;
                // If the transport refuses to begin, an error can still take this reply's place.
                committed = false;
                wire = exchange.stream(first);
                committed = true;
                if (!hasBody(first)) {
                    wire.close();
                    throw new IOException("This reply has no body");
                }
            }
            wire.write(earlier == null ? buffer : earlier.array(), 0, earlier == null ? count : earlier.size());
            count = 0;
        } catch (IOException e) {
            unwanted = true;
            throw e;
        } finally {
            if (earlier != null) {
                earlier.release();
            }
        }
    }

    boolean committed() {
        return committed;
    }

    boolean unwanted() {
        return unwanted;
    }
}
