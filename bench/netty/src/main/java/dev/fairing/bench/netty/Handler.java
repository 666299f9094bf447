package dev.fairing.bench.netty;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.bench.resources.Setup;
import dev.fairing.bench.resources.SleepResource;
import dev.fairing.examples.greeting.HelloWorldResource;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Routes, parses the query and serialises by hand, with no log, metrics or validation. */
@ChannelHandler.Sharable
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches exceptionCaught through the void promise.
final class Handler extends SimpleChannelInboundHandler<HttpObject> {
    private final ObjectMapper mapper = new ObjectMapper();
    private final HelloWorldResource greeting = Setup.greeting();
    private final SleepResource sleeper = new SleepResource();
    private final @Nullable Executor pool;
    private volatile Stamp stamp = new Stamp(0, AsciiString.EMPTY_STRING);

    private record Stamp(long second, AsciiString text) {}

    Handler(@Nullable Executor pool) {
        this.pool = pool;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message)
            throws JsonProcessingException, InterruptedException {
        if (!(message instanceof HttpRequest request)) {
            return;
        }
        String uri = request.uri();
        if (pool == null) {
            context.write(answer(uri), context.voidPromise());
            return;
        }
        pool.execute(() -> {
            try {
                context.writeAndFlush(answer(uri), context.voidPromise());
            } catch (JsonProcessingException | InterruptedException | RuntimeException e) {
                exceptionCaught(context, e);
            }
        });
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (pool == null) {
            context.flush();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // wrk resets its connections at the end of every run.
        if (!(cause instanceof IOException)) {
            System.getLogger(Handler.class.getName()).log(System.Logger.Level.ERROR, "A request failed", cause);
        }
        context.close();
    }

    private FullHttpResponse answer(String uri) throws JsonProcessingException, InterruptedException {
        QueryStringDecoder query = new QueryStringDecoder(uri);
        return switch (query.path()) {
            case "/hello-world" -> json(HttpResponseStatus.OK, greeting.sayHello(parameter(query, "name")));
            case "/sleep" ->
                json(
                        HttpResponseStatus.OK,
                        sleeper.sleep(
                                Integer.parseInt(parameter(query, "millis").orElse("0"))));
            default -> json(HttpResponseStatus.NOT_FOUND, Map.of("code", 404));
        };
    }

    private static Optional<String> parameter(QueryStringDecoder query, String name) {
        List<String> values = query.parameters().get(name);
        return values == null ? Optional.empty() : Optional.of(values.get(0));
    }

    private FullHttpResponse json(HttpResponseStatus status, Object entity) throws JsonProcessingException {
        byte[] body = mapper.writeValueAsBytes(entity);
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
        response.headers()
                .set(HttpHeaderNames.DATE, date())
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        return response;
    }

    @SuppressWarnings("JavaUtilDate") // Netty's formatter takes nothing else.
    private AsciiString date() {
        long second = System.currentTimeMillis() / 1000;
        Stamp current = stamp;
        if (current.second() != second) {
            current = new Stamp(second, new AsciiString(DateFormatter.format(new Date(second * 1000))));
            stamp = current;
        }
        return current.text();
    }
}
