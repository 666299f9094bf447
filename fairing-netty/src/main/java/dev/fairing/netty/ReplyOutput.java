package dev.fairing.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.core.exchange.ResponseHead;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Frames one reply and puts it on the wire (RFC 9112, 6 and 7). Everything here runs on the event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ReplyOutput implements ChannelFutureListener {
    private static final Logger LOG = LoggerFactory.getLogger(ReplyOutput.class);

    /** What is logged for a request that got no reply because its client was gone, after nginx. */
    private static final int CLIENT_CLOSED = 499;

    private static final byte[] CONTINUE = "HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII);
    private static final byte[] LAST_CHUNK = "0\r\n\r\n".getBytes(US_ASCII);
    private static final short CRLF = '\r' << 8 | '\n';

    private final Connection connection;
    private final NettyExchange exchange;
    private @Nullable ResponseHead head;
    private int status = CLIENT_CLOSED;
    private long length = HeadEncoder.NO_LENGTH;
    private boolean hasBody;
    private boolean reusable;
    private boolean ended;
    private boolean finished;
    private int writing;
    private long bytesQueued;
    private long bytesSent;

    ReplyOutput(Connection connection, NettyExchange exchange) {
        this.connection = connection;
        this.exchange = exchange;
    }

    void sendContinue() {
        if (head == null && !ended) {
            connection.progress(System.nanoTime());
            connection.channel.writeAndFlush(Unpooled.wrappedBuffer(CONTINUE));
        }
    }

    /** A whole reply, in one write. */
    void send(ResponseHead whole, byte[] body, int count) {
        if (ended || head != null) {
            abort();
            return;
        }
        boolean describes = count == 0 && (exchange.request.isHead() || whole.status() == 304);
        ByteBuf bytes = encode(whole, describes || !whole.allowsBody() ? whole.declaredLength() : count, count, true);
        if (hasBody) {
            bytes.writeBytes(body, 0, count);
            bytesQueued = count;
        }
        writeLast(bytes);
    }

    /** The head of a reply whose body follows. */
    void start(ResponseHead first) {
        if (!ended) {
            long unknown = exchange.request.http10 || !first.allowsBody() ? HeadEncoder.NO_LENGTH : HeadEncoder.CHUNKED;
            connection.channel.writeAndFlush(
                    encode(first, first.declaredLength() >= 0 ? first.declaredLength() : unknown, 0, false));
        }
    }

    private ByteBuf encode(ResponseHead next, long framing, int room, boolean whole) {
        RequestHead request = exchange.request;
        head = next;
        status = next.status();
        hasBody = next.allowsBody() && !request.isHead();
        length = status == 204 ? HeadEncoder.NO_LENGTH : framing;
        reusable = request.keepAlive
                && connection.staysOpen()
                && (exchange.input == null || exchange.input.leavesConnectionUsable(whole))
                && !(hasBody && length == HeadEncoder.NO_LENGTH)
                && !"close".equalsIgnoreCase(next.header("Connection"));
        return connection.loop.heads.encode(
                connection.channel.alloc(), next, length, reusable, request.http10, hasBody ? room : 0);
    }

    /** @param done hears whether the piece went out */
    void write(byte[] piece, Consumer<Boolean> done) {
        if (hasBody && !ended && length >= 0 && bytesQueued + piece.length > length) {
            abortForLength();
        }
        if (ended || !hasBody) {
            done.accept(!ended);
            return;
        }
        ByteBuf bytes = connection.channel.alloc().ioBuffer(piece.length + 12);
        if (length == HeadEncoder.CHUNKED) {
            bytes.writeCharSequence(Integer.toHexString(piece.length), US_ASCII);
            bytes.writeShort(CRLF).writeBytes(piece).writeShort(CRLF);
        } else {
            bytes.writeBytes(piece);
        }
        int count = piece.length;
        bytesQueued += count;
        beginWrite(bytes).addListener(written -> {
            writing--;
            bytesSent += written.isSuccess() ? count : 0;
            connection.progress(System.nanoTime());
            done.accept(written.isSuccess());
        });
    }

    void end() {
        if (!ended && hasBody && length >= 0 && bytesQueued != length) {
            abortForLength();
        } else if (!ended) {
            writeLast(
                    hasBody && length == HeadEncoder.CHUNKED
                            ? Unpooled.wrappedBuffer(LAST_CHUNK)
                            : Unpooled.EMPTY_BUFFER);
        }
    }

    private void abortForLength() {
        LOG.error(
                "A reply to {} declared a Content-Length of {} and has another length, so its connection is closed",
                exchange.route(),
                length);
        abort();
    }

    /** What was written still goes out, but not the end of the body. */
    void abort() {
        if (ended) {
            return;
        }
        ended = true;
        reusable = false;
        beginWrite(Unpooled.EMPTY_BUFFER).addListener(written -> {
            // Where closing is how a body ends, only a reset tells the client that it is torn.
            if (hasBody && length == HeadEncoder.NO_LENGTH && connection.channel.isActive()) {
                connection.channel.config().setOption(ChannelOption.SO_LINGER, 0);
                connection.channel.close();
            }
            finish();
        });
    }

    /** Ends the exchange without its handler, whose later calls do nothing. */
    void giveUp(int statusIfNone) {
        status = head == null ? statusIfNone : status;
        ended = true;
        reusable = false;
        finish();
    }

    private void writeLast(ByteBuf bytes) {
        ended = true;
        beginWrite(bytes).addListener(this);
    }

    private ChannelFuture beginWrite(ByteBuf bytes) {
        ChannelFuture written = connection.channel.writeAndFlush(bytes);
        if (writing++ == 0 && !written.isDone()) {
            connection.progress(System.nanoTime());
        }
        return written;
    }

    @Override
    public void operationComplete(ChannelFuture last) {
        bytesSent = last.isSuccess() ? bytesQueued : bytesSent;
        reusable &= last.isSuccess();
        finish();
    }

    private void finish() {
        if (!finished) {
            finished = true;
            exchange.finished(reusable);
        }
    }

    /** Whether bytes are waiting for the client to read. */
    boolean isWriting() {
        return writing > 0;
    }

    int status() {
        return status;
    }

    long bytesSent() {
        return bytesSent;
    }

    @Nullable
    String header(String name) {
        if (name.equalsIgnoreCase("Content-Length")) {
            return length < 0 ? null : Long.toString(length);
        }
        return head == null ? null : head.header(name);
    }
}
