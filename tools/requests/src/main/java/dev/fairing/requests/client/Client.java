package dev.fairing.requests.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Login;
import dev.fairing.requests.Request;
import dev.fairing.requests.Values;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.bootstrap.Bootstrap;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One server, as the requests of a mix see it: its address, the user's headers, and the values that its login gave. It
 * also sends single requests and waits for their replies. Any thread may use it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Client implements AutoCloseable {
    static final String TIMED_OUT = "no reply within the timeout";

    /**
     * What is the same for every server.
     *
     * @param headers for each request that lacks one of that name
     */
    public record Settings(Endpoint.Trust trust, List<Map.Entry<String, String>> headers, double timeoutSeconds) {}

    private final Url url;
    private final Settings settings;
    private final Deque<WholeReplies> idle = new ConcurrentLinkedDeque<>();
    private volatile Values values = Values.NONE;
    private volatile Map<String, String> fromLogin = Map.of();
    /** Made for the first single request, since a plain run of load sends none. */
    private @Nullable Network network;

    private record Network(Endpoint endpoint, EventLoopGroup loop) {}

    public Client(Url url, Settings settings) {
        this.url = url;
        this.settings = settings;
    }

    public Url url() {
        return url;
    }

    /** The headers that the user has given for every request. */
    public List<Map.Entry<String, String>> headers() {
        return settings.headers;
    }

    public Endpoint.Trust trust() {
        return settings.trust;
    }

    /** Takes the values of a mix, and sends its login if it has one. */
    public Client use(Values ofMix) {
        values = ofMix;
        Login login = ofMix.login();
        if (login != null) {
            // Seeded, so that a login with drawn values is the same on each server.
            fromLogin = LoginReply.read(login, url, send(requestOf(login.entry(), new SplittableRandom(1)), true));
        }
        return this;
    }

    /** The values that the login gave, by name. */
    public Map<String, String> fromLogin() {
        return fromLogin;
    }

    public Request requestOf(Entry entry, RandomGenerator random) {
        return entry.maker().make(url, values.draw(random, fromLogin)).withDefaults(settings.headers);
    }

    /** Reads a page that must be there. */
    public byte[] read(String target) {
        Reply reply = send(new Request("GET", target, settings.headers, new byte[0]), false);
        if (reply.failure() != null || reply.status() != 200 || reply.body().length() > Body.MAX_KEPT) {
            throw new ToolException("Cannot read " + url.uri().resolve(target) + ": "
                    + requireNonNullElse(
                            reply.failure(),
                            reply.status() == 200 ? "it is larger than 16 MiB" : "status " + reply.status()));
        }
        return reply.body().bytes();
    }

    /** Reads a page at any URL. The user's headers go only to this client's own server. */
    public byte[] readAt(Url page) {
        boolean own =
                page.host().equalsIgnoreCase(url.host()) && page.port() == url.port() && page.secure() == url.secure();
        try (Client other = new Client(
                page, new Settings(settings.trust, own ? settings.headers : List.of(), settings.timeoutSeconds))) {
            return other.read(page.target());
        }
    }

    /** Connects, and throws a {@link ToolException} if that fails. */
    public void requireReachable() {
        idle.push(connect());
    }

    /**
     * A server may close an idle connection just as a request is sent on it. A read is then sent again, and a write
     * avoids the question by having a new connection.
     *
     * @throws ToolException if the server cannot be reached
     */
    public Reply send(Request request, boolean isWrite) {
        HttpRequest head = Heads.of(request, url);
        WholeReplies used = isWrite ? null : idle.poll();
        if (used != null && used.isOpen()) {
            Reply reply = sendOn(used, head, request);
            if (reply.status() != 0 || TIMED_OUT.equals(reply.failure())) {
                return reply;
            }
        }
        WholeReplies fresh = connect();
        Reply reply = sendOn(fresh, head, request);
        if (isWrite && idle.remove(fresh)) {
            fresh.close();
        }
        return reply;
    }

    private Reply sendOn(WholeReplies call, HttpRequest head, Request request) {
        Reply reply = call.send(head, request.body(), timeoutNanos()).join();
        if (call.isOpen()) {
            idle.push(call);
        }
        return reply;
    }

    private long timeoutNanos() {
        return Math.round(settings.timeoutSeconds * 1e9);
    }

    private synchronized Network network() {
        if (network == null) {
            network = new Network(
                    new Endpoint(url, settings.trust, ApplicationProtocolNames.HTTP_1_1),
                    Transport.loops(1, "client", true));
        }
        return network;
    }

    /** Always to the same address, as several may be different servers. */
    private WholeReplies connect() {
        Network to = network();
        CompletableFuture<WholeReplies> ready = new CompletableFuture<>();
        Consumer<String> refused = cause -> ready.completeExceptionally(new IOException(cause));
        ChannelFuture connecting = new Bootstrap()
                .group(to.loop)
                .channel(Transport.client())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .option(ChannelOption.AUTO_CLOSE, false)
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelActive(ChannelHandlerContext context) {
                        to.endpoint.open(
                                context.channel(), refused, () -> ready.complete(new WholeReplies(context.channel())));
                    }
                })
                .connect(to.endpoint.addresses().get(0));
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                refused.accept(ToolException.reason(done.cause()));
            }
        });
        try {
            return ready.orTimeout(timeoutNanos(), NANOSECONDS).join();
        } catch (CompletionException e) {
            connecting.channel().close();
            throw new ToolException("Cannot connect to " + url.uri().getRawAuthority() + ": "
                    + (e.getCause() instanceof TimeoutException ? "timed out" : ToolException.reason(e)));
        }
    }

    /** Closes the connections of single requests. The client can still be used. */
    @Override
    public synchronized void close() {
        idle.clear();
        if (network != null) {
            network.loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
            network = null;
        }
    }
}
