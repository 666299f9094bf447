package dev.fairing.tokens.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Store;
import dev.fairing.tokens.stock.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stocks in Redis. It gives each request to the queue of its key, and keeps what the health check reports. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class RedisStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger("dev.fairing.tokens.TokenService");
    private static final long INSPECTION_MILLIS = 500;
    private static final long FAULT_NANOS = SECONDS.toNanos(3);
    private static final RedisFault NO_MASTER =
            new RedisFault(RedisFault.Kind.NOT_RUN, "No master of the cluster has the key's slot");

    final MasterConnections connections;
    final Turns turns = new Turns();

    private final EventLoop loop;
    private final long windowMillis;
    private final RedisAccess access;
    private final RedisMasters masters;
    private final Sightings sightings = new Sightings();
    private final Audit audit;
    private final Sweeper sweeper;
    private final BrokenKeys broken = new BrokenKeys();
    private final Future<?> timer;
    private final Map<String, KeyQueue> queues = new HashMap<>();
    private final AtomicLong scriptCalls = new AtomicLong();
    private final AtomicLong faults = new AtomicLong();

    private int rechecks;
    private volatile @Nullable String lastFault;
    private volatile long lastFaultAt;

    /** @throws UncheckedIOException if Redis cannot be reached, or its settings would make the stocks inexact */
    public RedisStore(EventLoop loop, RedisSettings settings) {
        this.loop = loop;
        windowMillis = settings.idWindow().toMillis();
        access = new RedisAccess(loop, settings);
        try {
            masters = new RedisMasters(loop, access);
        } catch (RuntimeException e) {
            access.close();
            throw e;
        }
        connections = new MasterConnections(
                loop,
                access,
                masters,
                new Durability(
                        settings.replicas(),
                        settings.disk(),
                        settings.deadline().dividedBy(2)));
        audit = new Audit(this, sightings);
        sweeper = new Sweeper(this, loop, settings.idWindow());
        timer = Transport.repeat(loop, INSPECTION_MILLIS, this::inspect);
        Optional<String> objection = CompletableFuture.supplyAsync(connections::firstObjection, loop)
                .join()
                .completeOnTimeout(Optional.empty(), RedisAccess.TIMEOUT.toMillis(), MILLISECONDS)
                .join();
        if (objection.isPresent()) {
            close();
            throw new UncheckedIOException(objection.get(), new IOException(objection.get()));
        }
        loop.execute(sweeper::beginPass);
    }

    private void inspect() {
        connections.inspect();
        audit.proceed();
        if (rechecks == 0) {
            for (String key : broken.keys()) {
                rechecks++;
                visit(key).thenRun(() -> rechecks--);
            }
        }
    }

    @Override
    public void run(Call call) {
        KeyQueue queue = queues.get(call.request.key());
        if (queue == null) {
            queue = new KeyQueue(this, loop, call.request.key());
            queues.put(call.request.key(), queue);
        }
        queue.add(call);
    }

    void forget(String key) {
        queues.remove(key);
    }

    ScriptCall newCall(Script lua, String key, byte[][] keys, List<Call> batch, ScriptCall.Turn turn) {
        return new ScriptCall(lua, keys, batch, windowMillis, sightings.of(key), turn);
    }

    /** The listener hears later, even if there is no master. */
    void send(@Nullable RedisNode master, ScriptCall script, RedisNode.Listener listener) {
        scriptCalls.incrementAndGet();
        if (master == null) {
            loop.execute(() -> listener.failed(script, NO_MASTER));
        } else {
            master.run(script, listener);
        }
    }

    /** Runs the script with no requests, which checks a stock and removes what has expired. Empty if that has failed. */
    CompletableFuture<Optional<ScriptReply>> visit(String key) {
        CompletableFuture<Optional<ScriptReply>> result = new CompletableFuture<>();
        ScriptCall script = newCall(Script.WHEN_FULL, key, ScriptCall.keysOf(key), List.of(), ScriptCall.Turn.NONE);
        send(connections.ofKey(script.keys[0]), script, new RedisNode.Listener() {
            @Override
            public void answered(ScriptCall call, ScriptReply reply, boolean lasting, @Nullable String unconfirmed) {
                // A stock that this server has only swept must not push those that it serves out of the sightings.
                saw(key, reply, lasting && sightings.of(key).serial() > 0);
                if (!reply.halted()) {
                    broken.mended(key);
                }
                result.complete(Optional.of(reply));
            }

            @Override
            public void failed(ScriptCall call, RedisFault fault) {
                result.complete(Optional.empty());
            }
        });
        return result;
    }

    void saw(String key, ScriptReply reply, boolean lasting) {
        sightings.note(key, reply, lasting);
        if (reply.halted() && broken.add(key, Verdict.HALTED.message)) {
            LOG.error("{}", BrokenKeys.describe(key, Verdict.HALTED.message));
        }
    }

    void report(String key, RedisFault fault) {
        faults.incrementAndGet();
        if (recentFault().isEmpty()) {
            LOG.warn("{}", fault.message());
        }
        lastFaultAt = System.nanoTime();
        lastFault = fault.message();
        if (fault.kind() == RedisFault.Kind.BROKEN) {
            broken.add(key, fault.message());
        } else if (fault.kind() == RedisFault.Kind.NOT_RUN) {
            masters.doubt();
        }
        if (fault.kind() != RedisFault.Kind.FULL) {
            masters.refresh();
        }
    }

    @Override
    public String delay() {
        return recentFault().orElse("Redis has not answered in time");
    }

    @Override
    public Optional<String> fault() {
        return connections.objection().or(broken::fault).or(this::recentFault);
    }

    private Optional<String> recentFault() {
        return Optional.ofNullable(lastFault).filter(unused -> System.nanoTime() - lastFaultAt < FAULT_NANOS);
    }

    @Override
    public Map<String, LongSupplier> meters() {
        return Map.of(
                "redis.calls",
                scriptCalls::get,
                "redis.faults",
                faults::get,
                "redis.replicas",
                connections::awaitedReplicas);
    }

    @Override
    public void close() {
        timer.cancel(false);
        sweeper.close();
        masters.close();
        access.close();
    }
}
