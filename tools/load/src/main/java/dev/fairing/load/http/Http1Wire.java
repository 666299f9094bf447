package dev.fairing.load.http;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.generator.Protocol;
import dev.fairing.load.generator.Shot;
import dev.fairing.load.generator.Wire;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.client.Body;
import dev.fairing.requests.client.Heads;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpContent;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpObject;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponse;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpUtil;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection, with one request at a time. Bodies are counted, and dropped unless they are checked. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http1Wire extends ChannelInboundHandlerAdapter implements Wire {

    private final Channel channel;
    private final Deck deck;
    private final Protocol.Greeter greeter;
    private @Nullable Shot shot;
    private @Nullable Prepared request;
    private @Nullable HttpResponse head;
    private @Nullable Body body;
    private long bodyBytes;
    private boolean closing;

    Http1Wire(Channel channel, Deck deck, Protocol.Greeter greeter) {
        this.channel = channel;
        this.deck = deck;
        this.greeter = greeter;
    }

    void install() {
        channel.pipeline().addLast(Heads.decoder(() -> request != null && request.isHead), this);
        if (channel.isActive()) {
            greeter.ready(this, 1);
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        greeter.ready(this, 1);
    }

    @Override
    public boolean takesRequests() {
        return !closing && channel.isActive();
    }

    @Override
    public void send(Shot next) {
        request = deck.draw(next, channel.eventLoop());
        if (request != null) {
            shot = next;
            channel.writeAndFlush(request.http1(), channel.voidPromise());
        }
    }

    @Override
    public void abandon(Shot late) {
        shot = null;
        close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (shot == null || !(message instanceof HttpObject part)) {
                close();
            } else if (part.decoderResult().isFailure()) {
                fail("a broken reply: "
                        + ToolException.reason(part.decoderResult().cause()));
            } else {
                read(part);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void read(HttpObject part) {
        if (part instanceof HttpResponse response) {
            int status = response.status().code();
            head = status / 100 == 1 && status != 101 ? null : response;
            bodyBytes = 0;
            body = head == null
                    ? null
                    : requireNonNull(request).bodyToCheck(head.headers().get(HttpHeaderNames.CONTENT_ENCODING));
        }
        if (part instanceof HttpContent content) {
            bodyBytes += content.content().readableBytes();
            if (body != null) {
                body.add(content.content());
            }
        }
        if (part instanceof LastHttpContent && head != null) {
            Shot answered = requireNonNull(shot);
            Prepared sent = requireNonNull(request);
            HttpResponse whole = head;
            Body kept = body;
            body = null;
            shot = null;
            head = null;
            if (!sent.keepAlive
                    || !HttpUtil.isKeepAlive(whole)
                    || whole.status().code() == 101) {
                close();
            }
            answered.answered(sent.reply(
                    whole.status().code(), whole.headers().get(HttpHeaderNames.CONTENT_ENCODING), bodyBytes, kept));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(head == null ? "the connection closed without a reply" : "the connection closed in the middle of a reply");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(ToolException.reason(cause));
    }

    private void fail(String cause) {
        Shot lost = shot;
        shot = null;
        close();
        if (lost != null) {
            lost.failed(cause);
        }
    }

    private void close() {
        closing = true;
        if (body != null) {
            body.finish();
            body = null;
        }
        channel.close();
    }
}
