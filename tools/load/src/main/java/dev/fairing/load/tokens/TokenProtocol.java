package dev.fairing.load.tokens;

import dev.fairing.load.generator.Protocol;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.flush.FlushConsolidationHandler;
import dev.fairing.shaded.io.netty.util.NetUtil;
import dev.fairing.tokens.wire.Frames;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;

/** One operation on one key of a token server, pipelined. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TokenProtocol implements Protocol {
    /**
     * What to send.
     *
     * @param streams requests at once on a connection
     * @param ids whether each request has an id of its own
     * @param secret empty for none
     */
    public record Options(String operation, int streams, boolean ids, String secret) {}

    private final Endpoint endpoint;
    private final Options options;
    private final Request template;

    /** The URL's path is the key. */
    public TokenProtocol(Url url, Endpoint.Trust trust, Options options) {
        String key = url.uri().getPath().replaceFirst("^/", "");
        if (key.isEmpty() || url.uri().getRawQuery() != null || url.uri().getRawFragment() != null) {
            throw new ToolException("The URL must end in a key, as in tokens://localhost:8088/tickets.");
        }
        String type = options.operation.toLowerCase(Locale.ROOT);
        Request.Builder request = Request.newBuilder().setType(type);
        template = (switch (type) {
                    case "reduce" ->
                        request.setReduce(Request.Quantity.newBuilder().setKey(key));
                    case "release" ->
                        request.setRelease(Request.Quantity.newBuilder().setKey(key));
                    case "query" -> request.setQuery(Request.Key.newBuilder().setKey(key));
                    default ->
                        throw new ToolException("-X is " + options.operation + ". Give reduce, query or release.");
                })
                .build();
        this.options = options;
        endpoint = new Endpoint(url, trust, null);
    }

    @Override
    public String name() {
        return endpoint.describe("Tokens");
    }

    @Override
    public List<InetSocketAddress> addresses() {
        return endpoint.addresses();
    }

    @Override
    public void install(Channel channel, Greeter greeter) {
        endpoint.open(channel, greeter::refused, () -> new TokenWire(channel, template, options, greeter).install());
    }

    @Override
    public Protocol rehearsal(InetSocketAddress standIn) {
        return new TokenProtocol(
                Url.parse("tokens://" + NetUtil.toSocketAddressString(standIn) + "/key"), Endpoint.Trust.JDK, options);
    }

    @Override
    public void standIn(Channel accepted) {
        accepted.pipeline()
                .addLast(
                        new FlushConsolidationHandler(),
                        new Frames(Request.parser()),
                        new SimpleChannelInboundHandler<Request>() {
                            private long remaining = Integer.MAX_VALUE;

                            @Override
                            protected void channelRead0(ChannelHandlerContext context, Request request) {
                                ByteBuf out = context.alloc().ioBuffer();
                                Frames.write(
                                        Response.newBuilder()
                                                .setType(request.getType())
                                                .setId(request.getId())
                                                .setReduce(Response.Change.newBuilder()
                                                        .setKey("key")
                                                        .setSuccess(true))
                                                .setOutcome(Response.Outcome.GRANTED)
                                                .setRemaining(remaining--)
                                                .build(),
                                        out);
                                context.writeAndFlush(out);
                            }

                            @Override
                            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                                context.close();
                            }
                        });
    }
}
