package dev.fairing.netty.request;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelFutureListener;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reply on its way to the wire: what it may have for a body, how much has gone out, and when it has ended. A
 * subclass frames it. Everything here runs on the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public abstract class ReplyOutput implements ChannelFutureListener {
    static final long UNKNOWN_LENGTH = -1;
    static final ResponseHead NO_FIELDS = ResponseHead.of(200);

    private static final Logger LOG = LoggerFactory.getLogger(ReplyOutput.class);
    /** What is logged for a request that got no reply because its client was gone, after nginx. */
    private static final int CLIENT_CLOSED = 499;

    public final NettyExchange exchange;
    /** The Content-Length, or {@link #UNKNOWN_LENGTH}. */
    public long length = UNKNOWN_LENGTH;

    public boolean hasBody;
    /** Whether the carrier can take another exchange. */
    public boolean reusable;

    private final Carrier carrier;
    private @Nullable ResponseHead head;
    private int status = CLIENT_CLOSED;
    private boolean ended;
    private boolean finished;
    private int writing;
    private long bytesQueued;
    private long bytesSent;

    public ReplyOutput(Carrier carrier, NettyExchange exchange) {
        this.carrier = carrier;
        this.exchange = exchange;
    }

    /** Writes a reply of status 1xx, which comes before the final one. */
    protected abstract void writeInterim(int interimStatus, ResponseHead fields);

    /** Writes head and body together. The count is 0 unless the reply {@link #hasBody}. */
    protected abstract ChannelFuture writeWhole(ResponseHead head, byte[] body, int count);

    /** Leaves the flush to the caller. */
    protected abstract void writeHead(ResponseHead head);

    /** The head as bytes, which the caller must write or release. Only a plain socket's reply has that. */
    protected ByteBuf encodeHead(ResponseHead whole) {
        throw new UnsupportedOperationException("This reply is framed");
    }

    /** Writes a buffer or file region of a reply whose length is declared. */
    protected abstract ChannelFuture writeSlice(Object slice);

    /** Copies the bytes, so the array is free again when it returns. */
    protected abstract ChannelFuture writePiece(byte[] piece, int count);

    protected abstract ChannelFuture writeEnd(ResponseHead trailers);

    /** Lets the client know that the reply is torn. What was written still goes out first. */
    protected abstract ChannelFuture writeTear();

    final void sendContinue() {
        if (head == null && !ended) {
            carrier.restartBodyClock();
            writeInterim(100, NO_FIELDS);
        }
    }

    final void sendInterim(int interimStatus, ResponseHead fields) {
        if (!hasBegun()) {
            writeInterim(interimStatus, fields);
        }
    }

    /**
     * A whole reply, in one write.
     *
     * @param measured whether it gets a Content-Length
     */
    final void send(ResponseHead given, byte[] body, int count, boolean measured) {
        if (ended || head != null) {
            abort();
            return;
        }
        ResponseHead whole = exchange.completed(given);
        boolean describes = count == 0 && (exchange.request.isHead() || whole.status() == 304);
        commit(whole, describes || !whole.allowsBody() ? whole.declaredLength() : measured ? count : UNKNOWN_LENGTH);
        bytesQueued = hasBody ? count : 0;
        ended = true;
        track(writeWhole(whole, body, hasBody ? count : 0)).addListener(this);
    }

    /** The head of a reply whose body follows. */
    final void start(ResponseHead first) {
        begin(first);
        carrier.channel.flush();
    }

    /** A head that leaves with the first of its body. Returns whether the body is wanted. */
    final boolean begin(ResponseHead first) {
        return begin(first, this::writeHead);
    }

    /** The same, with another way to write the head. */
    final boolean begin(ResponseHead first, Consumer<ResponseHead> headWriter) {
        if (!ended) {
            ResponseHead whole = exchange.completed(first);
            commit(whole, whole.declaredLength());
            headWriter.accept(whole);
        }
        return !ended && hasBody;
    }

    /** A slice that failed has left the reply short. */
    final void endStored() {
        if (hasBody && bytesSent != length) {
            abort();
        } else {
            end(NO_FIELDS);
        }
    }

    private void commit(ResponseHead next, long declared) {
        head = next;
        status = next.status();
        hasBody = next.allowsBody() && !exchange.request.isHead();
        length = status == 204 || declared < 0 ? UNKNOWN_LENGTH : declared;
    }

    /** Calls the writer at once, unless the reply has ended. {@code done} hears whether the piece went out. */
    final void write(int count, Supplier<ChannelFuture> writer, Consumer<Boolean> done) {
        if (hasBody && !ended && length >= 0 && bytesQueued + count > length) {
            abortForLength();
        }
        if (ended || !hasBody) {
            done.accept(!ended);
            return;
        }
        bytesQueued += count;
        track(writer.get()).addListener(written -> {
            writing--;
            bytesSent += written.isSuccess() ? count : 0;
            carrier.lastProgress = System.nanoTime();
            done.accept(written.isSuccess());
        });
    }

    final void end(ResponseHead trailers) {
        if (!ended && hasBody && length >= 0 && bytesQueued != length) {
            abortForLength();
        } else if (!ended) {
            ended = true;
            track(writeEnd(trailers)).addListener(this);
        }
    }

    private void abortForLength() {
        LOG.error(
                "A reply to {} declared a Content-Length of {} and has another length, so it is cut off",
                exchange.route(),
                length);
        abort();
    }

    final void abort() {
        if (!ended) {
            ended = true;
            reusable = false;
            track(writeTear()).addListener(written -> finish());
        }
    }

    /** Ends the exchange without its handler, whose later calls do nothing. */
    final void giveUp(int statusIfNone) {
        status = head == null ? statusIfNone : status;
        ended = true;
        reusable = false;
        finish();
    }

    private ChannelFuture track(ChannelFuture written) {
        if (writing++ == 0 && !written.isDone()) {
            carrier.lastProgress = System.nanoTime();
        }
        return written;
    }

    @Override
    public final void operationComplete(ChannelFuture last) {
        bytesSent = last.isSuccess() ? bytesQueued : bytesSent;
        reusable &= last.isSuccess();
        finish();
    }

    private void finish() {
        if (!finished) {
            finished = true;
            exchange.replyOut();
        }
    }

    /** Whether it is too late for another reply. */
    final boolean hasBegun() {
        return ended || head != null;
    }

    /** Whether bytes are waiting for the client to read. */
    final boolean isWriting() {
        return writing > 0 && !finished;
    }

    /** Whether its last byte has been written, or never will be. */
    final boolean isOut() {
        return finished;
    }

    final int status() {
        return status;
    }

    final long bytesSent() {
        return bytesSent;
    }

    final @Nullable String header(String name) {
        if (name.equalsIgnoreCase("Content-Length")) {
            return length < 0 ? null : Long.toString(length);
        }
        return head == null ? null : head.header(name);
    }
}
