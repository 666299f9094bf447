package dev.fairing.load.http;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.generator.Protocol;
import dev.fairing.load.generator.Shot;
import dev.fairing.load.generator.Wire;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.client.Body;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2CodecUtil;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Connection;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ConnectionHandler;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2EventAdapter;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Exception;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Settings;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Stream;
import dev.fairing.shaded.io.netty.util.collection.IntObjectHashMap;
import dev.fairing.shaded.io.netty.util.collection.IntObjectMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection, with a request on each stream. Bodies are counted, and dropped unless they are checked. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Wire extends Http2EventAdapter implements Wire {
    /** So wide that flow control is never what is measured. */
    private static final int WINDOW = 1 << 30;

    private static final class Stream {
        final Shot shot;
        final Prepared request;
        int status;

        @Nullable
        CharSequence coding;

        long bodyBytes;

        @Nullable
        Body body;

        Stream(Shot shot, Prepared request) {
            this.shot = shot;
            this.request = request;
        }
    }

    private final Channel channel;
    private final Deck deck;
    private final Protocol.Greeter greeter;
    private final int wanted;
    private final Http2ConnectionHandler codec;
    private final IntObjectMap<Stream> streams = new IntObjectHashMap<>();
    private @Nullable ChannelHandlerContext context;
    private int lastProcessed = Integer.MAX_VALUE;
    private boolean closing;

    Http2Wire(Channel channel, Deck deck, Protocol.Greeter greeter, int wanted) {
        this.channel = channel;
        this.deck = deck;
        this.greeter = greeter;
        this.wanted = wanted;
        this.codec = new Http2ConnectionHandlerBuilder()
                .server(false)
                .initialSettings(new Http2Settings()
                        .pushEnabled(false)
                        .initialWindowSize(WINDOW)
                        .maxHeaderListSize(256 << 10))
                .gracefulShutdownTimeoutMillis(0)
                .frameListener(this)
                .build();
    }

    void install() {
        codec.connection().addListener(this);
        greeter.refused("the server did not answer in HTTP/2");
        channel.pipeline().addLast(codec, new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext failed, Throwable cause) {
                closing = true;
                channel.close();
            }
        });
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext first, Http2Settings settings) throws Http2Exception {
        if (context == null) {
            context = first;
            Http2Connection connection = codec.connection();
            connection
                    .local()
                    .flowController()
                    .incrementWindowSize(connection.connectionStream(), WINDOW - Http2CodecUtil.DEFAULT_WINDOW_SIZE);
            greeter.ready(this, Math.max(1, Math.min(wanted, connection.local().maxActiveStreams())));
        }
    }

    @Override
    public boolean takesRequests() {
        return !closing && channel.isActive();
    }

    @Override
    public void send(Shot shot) {
        ChannelHandlerContext at = requireNonNull(context);
        Prepared request = deck.draw(shot, channel.eventLoop());
        if (request == null) {
            return;
        }
        ByteBuf body = request.body();
        int id = codec.connection().local().incrementAndGetNextStreamId();
        closing |= id >= Integer.MAX_VALUE - 2;
        streams.put(id, new Stream(shot, request));
        codec.encoder()
                .writeHeaders(at, id, request.http2Headers(), 0, !body.isReadable(), at.newPromise())
                .addListener(written -> {
                    if (!written.isSuccess()) {
                        settle(id, stream -> stream.shot.failed(ToolException.reason(written.cause())));
                    }
                });
        if (body.isReadable()) {
            codec.encoder().writeData(at, id, body, 0, true, at.newPromise());
        }
        channel.flush();
    }

    @Override
    public void abandon(Shot late) {
        streams.entrySet().stream()
                .filter(stream -> stream.getValue().shot.equals(late))
                .map(Map.Entry::getKey)
                .findFirst()
                .ifPresent(id -> {
                    settle(id, stream -> {});
                    cancel(id);
                });
    }

    private void cancel(int id) {
        Http2Stream open = codec.connection().stream(id);
        if (open != null && open.state() != Http2Stream.State.CLOSED) {
            codec.resetStream(requireNonNull(context), id, Http2Error.CANCEL.code(), channel.newPromise());
            channel.flush();
        }
    }

    @Override
    public void onHeadersRead(ChannelHandlerContext at, int id, Http2Headers headers, int padding, boolean last) {
        Stream stream = streams.get(id);
        if (stream != null && stream.status < 200) {
            stream.status = headers.getInt(Http2Headers.PseudoHeaderName.STATUS.value(), 0);
            stream.coding = headers.get(HttpHeaderNames.CONTENT_ENCODING);
            stream.body = stream.status < 200 ? null : stream.request.bodyToCheck(stream.coding);
        }
        if (last) {
            answered(id);
        }
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext at,
            int id,
            Http2Headers headers,
            int parent,
            short weight,
            boolean exclusive,
            int padding,
            boolean last) {
        onHeadersRead(at, id, headers, padding, last);
    }

    @Override
    public int onDataRead(ChannelHandlerContext at, int id, ByteBuf data, int padding, boolean last) {
        Stream stream = streams.get(id);
        if (stream != null) {
            stream.bodyBytes += data.readableBytes();
            if (stream.body != null) {
                stream.body.add(data);
            }
        }
        if (last) {
            answered(id);
        }
        return data.readableBytes() + padding;
    }

    private void answered(int id) {
        settle(id, stream -> {
            // A reply that comes before the whole body is sent leaves the stream open.
            cancel(id);
            Body kept = stream.body;
            stream.body = null;
            stream.shot.answered(stream.request.reply(stream.status, stream.coding, stream.bodyBytes, kept));
        });
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext at, int id, long code) {
        settle(
                id,
                stream -> stream.shot.failed(
                        "the stream was reset: " + Objects.toString(Http2Error.valueOf(code), Long.toString(code))));
    }

    @Override
    public void onGoAwayReceived(int lastStreamId, long code, ByteBuf debug) {
        closing = true;
        lastProcessed = lastStreamId;
        channel.eventLoop().execute(this::closeIfDone);
    }

    @Override
    public void onStreamClosed(Http2Stream closed) {
        settle(closed.id(), stream -> {
            if (closed.id() > lastProcessed) {
                stream.shot.unprocessed();
            } else {
                stream.shot.failed("the stream closed without a whole reply");
            }
        });
    }

    /** The outcome is reported by a task, since the stream holds its place at the server's limit until the frame is done. */
    private void settle(int id, Consumer<Stream> outcome) {
        Stream stream = streams.remove(id);
        if (stream != null) {
            channel.eventLoop().execute(() -> {
                outcome.accept(stream);
                if (stream.body != null) {
                    stream.body.finish();
                }
                closeIfDone();
            });
        }
    }

    private void closeIfDone() {
        if (closing && streams.isEmpty()) {
            channel.close();
        }
    }
}
