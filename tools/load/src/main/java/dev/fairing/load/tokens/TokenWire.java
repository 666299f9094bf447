package dev.fairing.load.tokens;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.generator.Protocol;
import dev.fairing.load.generator.Shot;
import dev.fairing.load.generator.Wire;
import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.tokens.wire.Frames;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection to a token server. The requests of one turn of the loop leave in one write. */
@SuppressWarnings("FutureReturnValueIgnored")
final class TokenWire extends SimpleChannelInboundHandler<Response> implements Wire {
    private static final Map<Response.Outcome, String> STATUSES = new EnumMap<>(Response.Outcome.class);

    static {
        Stream.of(Response.Outcome.values())
                .forEach(each -> STATUSES.put(each, each.name().toLowerCase(Locale.ROOT)));
    }

    private record Sent(Shot shot, String id) {}

    private final Channel channel;
    private final Request.Builder request;
    private final TokenProtocol.Options options;
    private final Protocol.Greeter greeter;
    private final Queue<Sent> sent = new ArrayDeque<>();
    private final String idPrefix = HexFormat.of().toHexDigits(new SecureRandom().nextLong()) + "-";
    private long ids;
    private @Nullable ByteBuf out;
    private boolean closing;

    TokenWire(Channel channel, Request template, TokenProtocol.Options options, Protocol.Greeter greeter) {
        this.channel = channel;
        this.request = template.toBuilder().setSecret(options.secret());
        this.options = options;
        this.greeter = greeter;
    }

    void install() {
        channel.pipeline().addLast(new Frames(Response.parser()), this);
        if (channel.isActive()) {
            greeter.ready(this, options.streams());
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        greeter.ready(this, options.streams());
    }

    @Override
    public boolean takesRequests() {
        return !closing && channel.isActive();
    }

    @Override
    public void send(Shot shot) {
        if (out == null) {
            out = channel.alloc().ioBuffer();
            channel.eventLoop().execute(this::flush);
        }
        String id = options.ids() ? idPrefix + ids++ : "";
        sent.add(new Sent(shot, id));
        Frames.write(request.setId(id).build(), out);
        request.setSecret("");
    }

    private void flush() {
        ByteBuf frames = requireNonNull(out);
        out = null;
        channel.writeAndFlush(frames, channel.voidPromise());
    }

    /** Replies come in order, so those behind a late one are as good as lost. */
    @Override
    public void abandon(Shot late) {
        closing = true;
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Response reply) {
        Sent first = sent.peek();
        if (first == null || !first.id.equals(reply.getId())) {
            fail("a reply to no request" + (reply.getMessage().isEmpty() ? "" : ": " + reply.getMessage()));
            return;
        }
        Response.Outcome outcome = outcomeOf(reply);
        String status = requireNonNull(STATUSES.get(outcome));
        String fault = outcome == Response.Outcome.GRANTED || outcome == Response.Outcome.SOLD_OUT
                ? null
                : reply.getMessage().isEmpty() ? status : reply.getMessage();
        sent.remove().shot.answered(new Shot.Reply(status, "identity", reply.getSerializedSize(), fault));
    }

    /** A server that knows only the first fields of the protocol names no outcome. */
    private static Response.Outcome outcomeOf(Response reply) {
        if (reply.getOutcome() != Response.Outcome.OUTCOME_UNKNOWN) {
            return reply.getOutcome();
        }
        return switch (reply.getType()) {
            case "reduce" -> reply.getReduce().getSuccess() ? Response.Outcome.GRANTED : Response.Outcome.SOLD_OUT;
            case "release" -> reply.getRelease().getSuccess() ? Response.Outcome.GRANTED : Response.Outcome.CONFLICT;
            case "query" ->
                reply.getQuery().getRemaining() >= 0 ? Response.Outcome.GRANTED : Response.Outcome.UNKNOWN_KEY;
            case "rateLimited" -> Response.Outcome.OVERLOADED;
            default -> Response.Outcome.OUTCOME_UNKNOWN;
        };
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail("the connection closed without a reply");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(ToolException.reason(cause));
    }

    private void fail(String cause) {
        closing = true;
        channel.close();
        while (!sent.isEmpty()) {
            sent.remove().shot.failed(cause);
        }
    }
}
