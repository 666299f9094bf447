package dev.fairing.requests.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpContent;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaders;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpObject;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponse;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpUtil;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection that sends one request at a time, and keeps each reply whole. Its state is its event loop's. */
@SuppressWarnings("FutureReturnValueIgnored")
final class WholeReplies extends SimpleChannelInboundHandler<HttpObject> {
    private final Channel channel;
    private @Nullable CompletableFuture<Reply> waiting;
    private @Nullable HttpRequest request;
    private @Nullable HttpResponse head;
    private @Nullable Body body;
    private volatile boolean closed;

    WholeReplies(Channel channel) {
        this.channel = channel;
        channel.pipeline()
                .addLast(Heads.decoder(() -> request != null && request.method().equals(HttpMethod.HEAD)), this);
    }

    boolean isOpen() {
        return !closed && channel.isActive();
    }

    CompletableFuture<Reply> send(HttpRequest next, byte[] content, long timeoutNanos) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        byte[] encoded = Heads.encode(next, content);
        channel.eventLoop().execute(() -> {
            waiting = reply;
            request = next;
            ScheduledFuture<?> deadline = channel.eventLoop()
                    .schedule(() -> end(head == null ? Client.TIMED_OUT : Reply.ENDLESS), timeoutNanos, NANOSECONDS);
            reply.thenRun(() -> deadline.cancel(false));
            // A server may answer and close before it has read a whole body, so a failed write is not the end yet.
            channel.writeAndFlush(Unpooled.wrappedBuffer(encoded));
            if (!channel.isActive()) {
                end("the connection closed without a reply");
            }
        });
        return reply;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (waiting == null) {
            close();
            return;
        }
        if (part.decoderResult().isFailure()) {
            end("a broken reply: " + ToolException.reason(part.decoderResult().cause()));
            return;
        }
        if (part instanceof HttpResponse response
                && (response.status().code() >= 200 || response.status().code() == 101)) {
            head = response;
            body = new Body(response.headers().get(HttpHeaderNames.CONTENT_ENCODING)).checkingItsEnd();
        }
        if (body != null && part instanceof HttpContent content) {
            body.add(content.content());
            if (part instanceof LastHttpContent last) {
                HttpHeaders headers = requireNonNull(head).headers();
                last.trailingHeaders().forEach(field -> headers.add(Reply.TRAILER + field.getKey(), field.getValue()));
                end(null);
            }
        }
    }

    private void end(@Nullable String failure) {
        CompletableFuture<Reply> reply = waiting;
        if (reply == null) {
            return;
        }
        if (failure != null
                || head == null
                || head.status().code() == 101
                || !HttpUtil.isKeepAlive(head)
                || !HttpUtil.isKeepAlive(requireNonNull(request))) {
            close();
        }
        Map<String, List<String>> headers = new TreeMap<>();
        if (head != null) {
            head.headers()
                    .forEach(header -> headers.computeIfAbsent(
                                    header.getKey().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
                            .add(header.getValue()));
        }
        Reply whole = new Reply(
                head == null ? 0 : head.status().code(),
                headers,
                (body == null ? new Body(null) : body).finish(),
                failure);
        waiting = null;
        head = null;
        body = null;
        reply.complete(whole);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end(head == null ? "the connection closed without a reply" : "the connection closed in the middle of a reply");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        end(ToolException.reason(cause));
        close();
    }

    /** Closes in a later task, so that the handlers hear of it only when the current reply has been handed over. */
    void close() {
        closed = true;
        channel.eventLoop().execute(channel::close);
    }
}
