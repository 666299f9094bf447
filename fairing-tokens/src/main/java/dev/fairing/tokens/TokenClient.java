package dev.fairing.tokens;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.tokens.calls.Calls;
import dev.fairing.tokens.client.Dispatcher;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A client of {@link TokenServer}s that share their stocks. It pipelines requests over one connection, and moves to the
 * next server when that fails. It gives each change an id unless it has one, and retries with that id until the timeout.
 * Requests that are in flight together may take effect in any order.
 *
 * <pre>{@code
 * TokenClient tokens = TokenClient.builder("tokens-1:8088,tokens-2:8088").start();
 * TokenResult result = tokens.send(TokenRequest.reduce("tickets")).join();
 * }</pre>
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TokenClient implements Tokens {
    private final EventLoopGroup group = Transport.loops(1, "fairing-tokens-client", true);
    private final Calls calls;
    private final String idPrefix = idPrefix();
    private final AtomicLong ids = new AtomicLong();

    /** Takes servers like {@code HOST:PORT}, separated by commas. The default port is 8088. */
    public static TokenClientBuilder builder(String servers) {
        return new TokenClientBuilder(servers);
    }

    TokenClient(TokenClientBuilder settings) {
        EventLoop loop = group.next();
        calls = new Calls(
                loop,
                settings.timeout,
                new Dispatcher(loop, settings.servers, settings.secret, settings.tls, settings.timeout));
    }

    private static String idPrefix() {
        byte[] random = new byte[12];
        new SecureRandom().nextBytes(random);
        // Hexadecimal, as an id that started with a dash would read as an option on a command line.
        return HexFormat.of().formatHex(random) + "-";
    }

    @Override
    public CompletableFuture<TokenResult> send(TokenRequest request) {
        TokenRequest repeatable = request.command.isRepeatable()
                ? request
                : request.withId(idPrefix + Long.toString(ids.incrementAndGet(), 36));
        return repeatable.sendTo(calls);
    }

    @Override
    public void close() {
        calls.drain();
        group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    }
}
