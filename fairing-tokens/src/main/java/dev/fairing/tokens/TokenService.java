package dev.fairing.tokens;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Calls;
import dev.fairing.tokens.calls.Store;
import dev.fairing.tokens.memory.MemoryStore;
import dev.fairing.tokens.redis.RedisStore;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.ChangeLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stocks of tokens, in memory or in Redis. Use it directly, or put a {@link TokenServer} or a {@link TokensResource} in
 * front of it. Any number of services share the stocks of one Redis.
 *
 * <pre>{@code
 * TokenService tokens = TokenService.builder().redis("redis://localhost").start();
 * tokens.send(TokenRequest.reduce("tickets").withId(orderId)).thenAccept(result -> ...);
 * }</pre>
 */
public final class TokenService implements Tokens {
    /** It changes nothing, but goes the whole way of a change. */
    private static final TokenRequest PROBE =
            TokenRequest.cancel(Store.HEALTH_KEY, UUID.randomUUID().toString());

    private static final int START_SECONDS = 3;

    /** All of the work is on this one thread, as Redis's is. */
    final EventLoop loop;

    final Calls calls;
    final Duration deadline;
    private final Store store;
    private final @Nullable ChangeLog log;
    private final Map<Outcome, LongAdder> outcomes = new EnumMap<>(Outcome.class);
    private final Deque<Runnable> stops = new ArrayDeque<>();

    /** Starts from stocks in memory. */
    public static TokenServiceBuilder builder() {
        return new TokenServiceBuilder();
    }

    TokenService(TokenServiceBuilder settings) {
        Stream.of(Outcome.values()).forEach(outcome -> outcomes.put(outcome, new LongAdder()));
        deadline = settings.deadline;
        EventLoopGroup group = Transport.loops(1, "fairing-tokens", false);
        loop = group.next();
        try {
            log = settings.changeLog == null ? null : new ChangeLog(settings.changeLog);
            if (log != null) {
                stops.push(log::close);
            }
            stops.push(() -> stop(group));
            store = settings.redis != null
                    ? new RedisStore(loop, settings.redisSettings(settings.redis))
                    : new MemoryStore(
                            requireNonNullElse(
                                    settings.maxBytes, Runtime.getRuntime().maxMemory() / 2),
                            settings.idWindow,
                            () -> NANOSECONDS.toMillis(System.nanoTime()));
            stops.push(store::close);
            calls = new Calls(loop, deadline, new Work());
            stops.push(calls::drain);
            awaitStore();
        } catch (RuntimeException e) {
            close();
            stop(group);
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It has been waited for.
    private static void stop(EventLoopGroup group) {
        group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    }

    /** The first call also loads much code, which a short deadline may not allow for. */
    private void awaitStore() {
        long until = System.nanoTime() + SECONDS.toNanos(START_SECONDS);
        for (Optional<String> fault = probe(); fault.isPresent(); fault = probe()) {
            if (System.nanoTime() - until > 0) {
                throw new UncheckedIOException(fault.get(), new IOException(fault.get()));
            }
        }
    }

    private Optional<String> probe() {
        TokenResult result = send(PROBE).join();
        return result.outcome() == Outcome.OUTCOME_UNKNOWN || result.outcome() == Outcome.OVERLOADED
                ? Optional.of(result.message())
                : Optional.empty();
    }

    @Override
    public CompletableFuture<TokenResult> send(TokenRequest request) {
        return request.sendTo(calls);
    }

    private final class Work implements Calls.Worker {
        @Override
        public void start(Call call) {
            if (log != null && call.request.operation().changes() && !log.hasRoom()) {
                call.fail(Outcome.OVERLOADED, "The change log cannot keep up");
            } else {
                store.run(call);
            }
        }

        @Override
        public void expire(Call call) {
            call.fail(Outcome.OUTCOME_UNKNOWN, store.delay());
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void observe(Answer result, boolean late) {
            if (result.request() == PROBE.command) {
                return;
            }
            if (!late) {
                requireNonNull(outcomes.get(result.outcome())).increment();
            }
            if (log != null
                    && result.request().operation().changes()
                    && (result.granted() || (!late && result.outcome() == Outcome.OUTCOME_UNKNOWN))) {
                log.add(result);
            }
        }
    }

    /** What is wrong, for a health check. It tries the store, and so may wait until the deadline. */
    public Optional<String> fault() {
        return Optional.ofNullable(log)
                .flatMap(ChangeLog::fault)
                .or(this::probe)
                .or(store::fault);
    }

    /** Live figures by name, to register as gauges. */
    public Map<String, LongSupplier> meters() {
        Map<String, LongSupplier> all = new TreeMap<>(Map.of("fairing.tokens.pending", calls::pending));
        outcomes.forEach((outcome, count) -> all.put("fairing.tokens." + outcome, count::sum));
        store.meters().forEach((name, meter) -> all.put("fairing.tokens." + name, meter));
        return all;
    }

    @Override
    public synchronized void close() {
        while (!stops.isEmpty()) {
            stops.element().run();
            stops.pop();
        }
    }
}
