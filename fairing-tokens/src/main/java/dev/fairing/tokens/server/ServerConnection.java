package dev.fairing.tokens.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.socket.ChannelInputShutdownEvent;
import dev.fairing.shaded.io.netty.channel.socket.DuplexChannel;
import dev.fairing.shaded.io.netty.handler.codec.CorruptedFrameException;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Calls;
import dev.fairing.tokens.calls.Watchdog;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Operation;
import dev.fairing.tokens.wire.Frames;
import dev.fairing.tokens.wire.Messages;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client. It runs requests as they come, replies in their order, and reads only as fast as replies are taken. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ServerConnection extends ChannelInboundHandlerAdapter {

    private static final Logger LOG = LoggerFactory.getLogger("dev.fairing.tokens.TokenServer");

    /** A reply's place in the order. */
    private final class Place implements Consumer<Answer> {
        @Nullable
        Response reply;

        @Override
        public void accept(Answer result) {
            fill(Messages.write(result));
        }

        void fill(Response message) {
            reply = message;
            if (!flushing) {
                flushing = true;
                channel.eventLoop().execute(flush);
            }
        }
    }

    private final Channel channel;
    private final Calls calls;
    private final Frames frames;
    private final Watchdog watchdog;
    private final Queue<Place> places = new ArrayDeque<>();
    private final Runnable flush = this::flush;

    /** Null once the client has shown it, or if there is none. */
    private byte @Nullable [] secret;

    private boolean flushing;
    private boolean ending;
    private boolean ended;

    ServerConnection(Channel channel, Calls calls, byte @Nullable [] secret, Duration patience) {
        this.channel = channel;
        this.calls = calls;
        this.secret = secret;
        frames = new Frames(Request.parser());
        watchdog = new Watchdog(channel.eventLoop(), patience, this::isOwed, this::drop);
        watchdog.reset();
        channel.pipeline().addLast(frames, this);
    }

    /** A client may be idle for ever, but not halfway through anything. */
    private boolean isOwed() {
        return ended || secret != null || !channel.isWritable() || (frames.isMidFrame() && places.isEmpty());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
        if (ending) {
            return;
        }
        Request message = (Request) read;
        Operation operation = Operation.ofType(message.getType());
        Place place = nextPlace();
        if (secret != null && MessageDigest.isEqual(message.getSecret().getBytes(UTF_8), secret)) {
            secret = null;
        }
        if (secret != null) {
            String why = "The server's secret is missing or wrong";
            place.fill(
                    operation == null
                            ? Messages.refusal("error", message.getId(), Outcome.DENIED, why)
                            : Messages.write(Answer.failed(Messages.read(operation, message), Outcome.DENIED, why)));
            end();
        } else if (operation == null) {
            place.fill(
                    Messages.refusal("unknown", message.getId(), Outcome.INVALID, "There is no such type of request"));
        } else {
            calls.run(Messages.read(operation, message), place);
        }
        if (places.size() >= Frames.MAX_IN_FLIGHT) {
            updateReading();
        }
    }

    private Place nextPlace() {
        Place place = new Place();
        places.add(place);
        return place;
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (secret == null && !ending) {
            watchdog.reset();
        }
    }

    private void flush() {
        flushing = false;
        ByteBuf out = null;
        while (!places.isEmpty() && places.element().reply != null) {
            out = out != null ? out : channel.alloc().ioBuffer(64 * Math.min(places.size(), 256));
            Frames.write(requireNonNull(places.remove().reply), out);
        }
        if (out != null && channel.isActive()) {
            channel.writeAndFlush(out, channel.voidPromise());
            watchdog.reset();
        } else if (out != null) {
            out.release();
        }
        if (ending && places.isEmpty() && !ended) {
            ended = true;
            watchdog.reset();
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> sayGoodbye());
        }
        updateReading();
    }

    /** To close with requests unread would reset the connection, and could take the last replies with it. */
    private void sayGoodbye() {
        if (channel instanceof DuplexChannel socket && !socket.isInputShutdown() && socket.isActive()) {
            socket.shutdownOutput();
            channel.eventLoop().schedule(this::drop, 1, SECONDS);
        } else {
            channel.close();
        }
    }

    private void updateReading() {
        boolean wanted = ended || (!ending && places.size() < Frames.MAX_IN_FLIGHT && channel.isWritable());
        if (wanted != channel.config().isAutoRead() && !((DuplexChannel) channel).isInputShutdown()) {
            channel.config().setAutoRead(wanted);
        }
    }

    /** Answers the requests that it has, and closes. */
    void end() {
        ending = true;
        channel.eventLoop().execute(flush);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        updateReading();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && ended) {
            channel.close();
        } else if (event instanceof ChannelInputShutdownEvent) {
            end();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        watchdog.stop();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof CorruptedFrameException) {
            if (!ending) {
                nextPlace().fill(Messages.refusal("error", "", Outcome.INVALID, String.valueOf(cause.getMessage())));
                end();
            }
            return;
        }
        if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
            LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
        }
        drop();
    }

    private void drop() {
        Transport.drop(channel);
    }
}
