package dev.fairing.tokens;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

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
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    private final EventLoopGroup group = Transport.loops(1, "fairing-tokens-client", true);
    private final EventLoop loop = group.next();
    private final List<InetSocketAddress> servers;
    private final ClientConnection.Options options;
    private final Calls calls;
    private final String idPrefix = idPrefix();
    private final AtomicLong ids = new AtomicLong();

    // Only the loop touches the rest.
    private final Queue<Call> waiting = new ArrayDeque<>();
    private @Nullable ClientConnection connection;
    private boolean pumping;
    private int nextServer;
    private int failures;
    private String lastFault = "No server has answered in time";

    /** Takes servers like {@code HOST:PORT}, separated by commas. The default port is 8088. */
    public static TokenClientBuilder builder(String servers) {
        return new TokenClientBuilder(servers);
    }

    TokenClient(TokenClientBuilder settings) {
        servers = settings.servers;
        nextServer = ThreadLocalRandom.current().nextInt(servers.size());
        // A third of the timeout leaves time for another server.
        Duration silence = Duration.ofMillis(Math.max(1000, Math.min(5000, settings.timeout.toMillis() / 3)));
        options = new ClientConnection.Options(settings.secret, settings.tls, silence);
        calls = new Calls(loop, settings.timeout, new Work());
    }

    private static String idPrefix() {
        byte[] random = new byte[12];
        new SecureRandom().nextBytes(random);
        // Hexadecimal, as an id that started with a dash would read as an option on a command line.
        return HexFormat.of().formatHex(random) + "-";
    }

    @Override
    public CompletableFuture<TokenResult> send(TokenRequest request) {
        return calls.send(
                request.isRepeatable() ? request : request.withId(idPrefix + Long.toString(ids.incrementAndGet(), 36)));
    }

    private final class Work implements Calls.Worker, ClientConnection.Listener {
        @Override
        public void start(Call call) {
            waiting.add(call);
            pumpIn(0);
        }

        @Override
        public void expire(Call call) {
            call.finish(
                    call.refusal != null
                            ? call.refusal
                            : TokenResult.failed(
                                    call.request,
                                    Outcome.OUTCOME_UNKNOWN,
                                    call.sent ? lastFault : lastFault + ". It was never sent"));
        }

        private void pumpIn(long millis) {
            if (!pumping) {
                pumping = true;
                if (millis == 0) {
                    loop.execute(this::pump);
                } else {
                    loop.schedule(this::pump, millis, MILLISECONDS);
                }
            }
        }

        private void pump() {
            pumping = false;
            while (!waiting.isEmpty() && waiting.element().done) {
                waiting.remove();
            }
            if (connection != null) {
                connection.sendFrom(waiting);
            } else if (!waiting.isEmpty()) {
                connection = new ClientConnection(loop, servers.get(nextServer), options, this);
                nextServer = (nextServer + 1) % servers.size();
            }
        }

        @Override
        public void ready() {
            pumpIn(0);
        }

        @Override
        public void answered(Call call, TokenResult result) {
            failures = 0;
            if (result.outcome() == Outcome.OVERLOADED || result.outcome() == Outcome.OUTCOME_UNKNOWN) {
                call.uncertain |= result.outcome() == Outcome.OUTCOME_UNKNOWN;
                call.refusal = result;
                lastFault = result.message();
                loop.schedule(() -> start(call), pause(call.attempts++), MILLISECONDS);
            } else {
                call.finish(result);
            }
        }

        @Override
        public void lost(Collection<Call> unanswered, String why) {
            connection = null;
            lastFault = why;
            unanswered.forEach(call -> call.uncertain = true);
            waiting.addAll(unanswered);
            // Each server is tried once before any pause.
            failures++;
            pumpIn(failures < servers.size() ? 0 : pause(failures - servers.size()));
        }

        private static long pause(int earlier) {
            long most = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(earlier, 10));
            return ThreadLocalRandom.current().nextLong(most / 2, most);
        }
    }

    @Override
    public void close() {
        calls.drain();
        group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    }
}
