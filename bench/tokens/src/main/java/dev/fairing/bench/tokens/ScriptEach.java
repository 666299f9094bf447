package dev.fairing.bench.tokens;

import dev.fairing.bench.resources.Setup;
import dev.fairing.bench.resources.Stock;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.handler.codec.protobuf.ProtobufDecoder;
import io.netty.handler.codec.protobuf.ProtobufEncoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32FrameDecoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32LengthFieldPrepender;
import io.netty.handler.flush.FlushConsolidationHandler;

/**
 * The usual design: a script for each take, with no id and no log. The scripts are pipelined on one connection, which
 * keeps the replies in order. With {@code bench.gather}, the writes to each socket are gathered too. With {@code bench.ids}, the script also records the id of each take.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ScriptEach extends SimpleChannelInboundHandler<Request> {
    private static final boolean IDS = Boolean.getBoolean("bench.ids");

    private final RedisAsyncCommands<String, String> redis;
    private final String script;

    private ScriptEach(RedisAsyncCommands<String, String> redis, String script) {
        this.redis = redis;
        this.script = script;
    }

    public static void main(String[] args) {
        ClientResources resources = ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channel.pipeline().addFirst(gatherer());
                    }
                })
                .build();
        RedisClient client = RedisClient.create(resources, Stock.redis());
        client.setOptions(ClientOptions.builder()
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .build());
        StatefulRedisConnection<String, String> connection = client.connect();
        String script = connection.sync().scriptLoad(IDS ? Stock.TAKE_ONE_ONCE : Stock.TAKE_ONE);
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()))
                .channel(EpollServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        gatherer(),
                                        new ProtobufVarint32FrameDecoder(),
                                        new ProtobufDecoder(Request.getDefaultInstance()),
                                        new ProtobufVarint32LengthFieldPrepender(),
                                        new ProtobufEncoder(),
                                        new ScriptEach(connection.async(), script));
                    }
                })
                .bind(Setup.HOST, Setup.port())
                .syncUninterruptibly();
    }

    private static ChannelHandler gatherer() {
        return Boolean.getBoolean("bench.gather")
                ? new FlushConsolidationHandler(FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true)
                : new ChannelInboundHandlerAdapter();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Request request) {
        String key = request.getReduce().getKey();
        String[] keys = IDS ? new String[] {key, key + ":" + request.getId()} : new String[] {key};
        redis.<Boolean>evalsha(script, ScriptOutputType.BOOLEAN, keys)
                .whenCompleteAsync(
                        (taken, failure) -> context.writeAndFlush(
                                Response.newBuilder()
                                        .setType(failure == null ? "reduce" : "error")
                                        .setId(request.getId())
                                        .setReduce(Response.Change.newBuilder()
                                                .setKey(key)
                                                .setSuccess(failure == null && taken))
                                        .build(),
                                context.voidPromise()),
                        // Always as a task, or a reply that is ready at once would overtake those that are queued.
                        context.executor());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
