package dev.fairing.tokens.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Store;
import dev.fairing.tokens.stock.Answer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stocks in Redis. Each key has at most one script call in flight, and the requests that arrive meanwhile go together
 * into the next. A request is sent again only if it has an id, or is known not to have run.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class RedisStore implements Store {
    static final Logger LOG = LoggerFactory.getLogger("dev.fairing.tokens.TokenService");
    /** Redis does nothing else during a call, and with fewer it works while the last replies are on their way. */
    private static final int MAX_BATCH = 128;

    private static final long RETRY_MILLIS = 50;
    private static final long RECHECK_MILLIS = 5_000;
    private static final long FAULT_NANOS = SECONDS.toNanos(3);

    private final EventLoop loop;
    private final long windowMillis;
    private final RedisAccess access;
    private final RedisMasters masters;
    private final Durability durability;
    private final Duration silence;
    private final MasterChecks checks;
    private final BrokenKeys broken = new BrokenKeys();
    private final Future<?> timer;
    private final Map<String, KeyQueue> queues = new HashMap<>();
    private final Map<RedisMasters.Address, RedisNode> nodes = new HashMap<>();
    private final AtomicLong scriptCalls = new AtomicLong();
    private final AtomicLong faults = new AtomicLong();

    private volatile @Nullable String lastFault;
    private volatile long lastFaultAt;

    public RedisStore(EventLoop loop, RedisSettings settings) {
        this.loop = loop;
        windowMillis = settings.idWindow().toMillis();
        Duration half = settings.deadline().dividedBy(2);
        durability = new Durability(settings.replicas(), settings.disk(), half);
        silence = Duration.ofMillis(Math.max(1000, half.toMillis())).plus(durability.isWanted() ? half : Duration.ZERO);
        access = new RedisAccess(loop, settings);
        try {
            masters = new RedisMasters(loop, access);
        } catch (RuntimeException e) {
            access.close();
            throw e;
        }
        checks = new MasterChecks(this::node);
        loop.submit(() -> checks.atStart(masters.all()))
                .syncUninterruptibly()
                .getNow()
                .join();
        timer = Transport.repeat(loop, RECHECK_MILLIS, this::recheck);
    }

    private void recheck() {
        checks.again(masters.all());
        for (String key : broken.keys()) {
            // With no requests, the script only reads the stock.
            ScriptCall trial = new ScriptCall(Script.WHEN_FULL, ScriptCall.keysOf(key), List.of(), windowMillis);
            RedisMasters.Address master = masters.of(trial.keys[0]);
            if (master != null) {
                node(master).run(trial, broken.mendedIfAnswered(key));
            }
        }
    }

    @Override
    public void run(Call call) {
        KeyQueue queue = queues.get(call.request.key());
        if (queue == null) {
            queue = new KeyQueue(call.request.key());
            queues.put(queue.key, queue);
            // After the other requests of this turn of the loop.
            loop.execute(queue::sendNext);
        }
        queue.waiting.add(call);
    }

    /** The requests of one key. It exists while it has any, and then always has one step under way. */
    private final class KeyQueue implements RedisNode.Listener {
        final String key;
        final Deque<Call> waiting = new ArrayDeque<>();
        private final byte[][] keys;

        KeyQueue(String key) {
            this.key = key;
            keys = ScriptCall.keysOf(key);
        }

        void sendNext() {
            List<Call> batch = new ArrayList<>(Math.min(MAX_BATCH, waiting.size()));
            // The script does not look for an id among those of its own call.
            Set<String> ids = new HashSet<>(2 * Math.min(MAX_BATCH, waiting.size()));
            for (Call next; batch.size() < MAX_BATCH && (next = waiting.peek()) != null; waiting.remove()) {
                if (!next.done && !next.request.id().isEmpty() && !ids.add(next.request.id())) {
                    break;
                } else if (!next.done) {
                    batch.add(next);
                }
            }
            if (batch.isEmpty()) {
                queues.remove(key);
                return;
            }
            send(new ScriptCall(Script.USUAL, keys, batch, windowMillis));
        }

        private void send(ScriptCall script) {
            RedisMasters.Address master = masters.of(keys[0]);
            if (master == null) {
                failed(script, new RedisFault(RedisFault.Kind.NOT_RUN, "No master of the cluster has the key's slot"));
                return;
            }
            scriptCalls.incrementAndGet();
            node(master).run(script, this);
        }

        @Override
        public void answered(ScriptCall script, byte[] reply, @Nullable String unconfirmed) {
            if (reply.length == 0) {
                putBack(script);
                sendNext();
                return;
            }
            sendNext();
            if (unconfirmed != null) {
                note(unconfirmed);
            }
            script.read(
                    reply,
                    (call, result) -> call.finish(
                            unconfirmed != null && call.request.operation().changes()
                                    ? Answer.failed(call.request, Outcome.OUTCOME_UNKNOWN, unconfirmed)
                                    : result));
        }

        @Override
        public void failed(ScriptCall script, RedisFault fault) {
            note(fault.message());
            if (fault.kind() == RedisFault.Kind.FULL && script.lua == Script.USUAL) {
                send(new ScriptCall(Script.WHEN_FULL, keys, script.calls, windowMillis));
                return;
            } else if (fault.kind() == RedisFault.Kind.BROKEN) {
                broken.add(key, fault.message());
            } else if (fault.kind() == RedisFault.Kind.NOT_RUN) {
                masters.doubt();
            }
            masters.refresh();
            loop.schedule(this::sendNext, RETRY_MILLIS, MILLISECONDS);
            for (Call call : script.calls) {
                call.uncertain |= fault.kind() == RedisFault.Kind.LOST;
                if (fault.kind() == RedisFault.Kind.FULL) {
                    call.fail(Outcome.OVERLOADED, fault.message());
                } else if (fault.kind() == RedisFault.Kind.BROKEN || (call.uncertain && !call.request.isRepeatable())) {
                    call.fail(Outcome.OUTCOME_UNKNOWN, fault.message());
                }
            }
            putBack(script);
        }

        private void putBack(ScriptCall script) {
            for (int i = script.calls.size() - 1; i >= 0; i--) {
                waiting.addFirst(script.calls.get(i));
            }
        }
    }

    private RedisNode node(RedisMasters.Address master) {
        RedisNode node = nodes.get(master);
        if (node == null || node.isClosed()) {
            nodes.values().removeIf(RedisNode::isClosed);
            node = new RedisNode(loop, master, access, durability, silence);
            nodes.put(master, node);
        }
        return node;
    }

    private void note(String fault) {
        faults.incrementAndGet();
        if (recentFault().isEmpty()) {
            LOG.warn("{}", fault);
        }
        lastFaultAt = System.nanoTime();
        lastFault = fault;
    }

    @Override
    public String delay() {
        return recentFault().orElse("Redis has not answered in time");
    }

    @Override
    public Optional<String> fault() {
        return broken.fault().or(this::recentFault);
    }

    private Optional<String> recentFault() {
        return Optional.ofNullable(lastFault).filter(unused -> System.nanoTime() - lastFaultAt < FAULT_NANOS);
    }

    @Override
    public Map<String, LongSupplier> meters() {
        return Map.of(
                "redis.calls", scriptCalls::get, "redis.faults", faults::get, "redis.may.evict", checks::mayEvict);
    }

    @Override
    public void close() {
        timer.cancel(false);
        masters.close();
        access.close();
    }
}
