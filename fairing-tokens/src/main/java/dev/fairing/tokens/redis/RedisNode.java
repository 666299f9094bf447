package dev.fairing.tokens.redis;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Causes;
import dev.fairing.shaded.io.lettuce.core.RedisCommandExecutionException;
import dev.fairing.shaded.io.lettuce.core.RedisNoScriptException;
import dev.fairing.shaded.io.lettuce.core.RedisReadOnlyException;
import dev.fairing.shaded.io.lettuce.core.ScriptOutputType;
import dev.fairing.shaded.io.lettuce.core.api.StatefulRedisConnection;
import dev.fairing.shaded.io.lettuce.core.api.async.RedisAsyncCommands;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.tokens.calls.Watchdog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one master. It is never opened again and repeats no command, so a script runs at most once for
 * each call, and a WAIT always follows its scripts on their own connection. No script is sent before the master has
 * been inspected, or while there is an objection to it. Only the event loop touches this.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class RedisNode {
    /** Hears once of each call, later. */
    interface Listener {
        /**
         * The script has run.
         *
         * @param lasting whether the state that it shows is as safe as the settings ask
         * @param unconfirmed unless it is null, why the call's changes may not last
         */
        void answered(ScriptCall script, ScriptReply reply, boolean lasting, @Nullable String unconfirmed);

        void failed(ScriptCall script, RedisFault fault);
    }

    /** @param position its place among the scripts that this connection has sent */
    private record Ran(ScriptCall script, ScriptReply reply, long position) {}

    private final EventLoop loop;
    private final RedisMasters.Address address;
    private final CompletionStage<StatefulRedisConnection<byte[], byte[]>> opening;
    private final RedisAccess access;
    private final Durability durability;
    private final ToIntFunction<MasterState> replicaCounter;
    private final Watchdog watchdog;
    private final Map<ScriptCall, Listener> open = new LinkedHashMap<>();
    /** They wait for a WAIT, of which one at a time is under way. */
    private final Deque<Ran> unconfirmed = new ArrayDeque<>();

    private final CompletableFuture<@Nullable Void> firstInspection = new CompletableFuture<>();

    private @Nullable StatefulRedisConnection<byte[], byte[]> connection;
    private @Nullable MasterState state;
    private int eligibleReplicas;
    private long scriptsSent;
    private boolean inspecting;
    private boolean confirming;
    private boolean closed;

    /** @param replicaCounter gets each inspection, and says how many replicas could take over */
    RedisNode(
            EventLoop loop,
            RedisMasters.Address address,
            RedisAccess access,
            Durability durability,
            ToIntFunction<MasterState> replicaCounter) {
        this.loop = loop;
        this.address = address;
        this.access = access;
        this.opening = access.connect(address);
        this.durability = durability;
        this.replicaCounter = replicaCounter;
        Duration silence =
                Duration.ofMillis(Math.max(1000, durability.patience().toMillis()));
        watchdog = new Watchdog(
                loop, silence, this::isOwed, () -> close("it has been silent for " + silence.toMillis() + " ms"));
        opening.whenCompleteAsync(this::opened, loop);
    }

    private boolean isOwed() {
        return inspecting || !open.isEmpty();
    }

    private void opened(StatefulRedisConnection<byte[], byte[]> made, @Nullable Throwable failure) {
        if (failure != null) {
            close(access.explain(failure));
        } else if (!closed) {
            connection = made;
            heard();
            inspect();
        }
    }

    boolean isClosed() {
        return closed || (connection != null && !connection.isOpen());
    }

    /** Asks the master about itself, as its settings and replicas can change while it runs. */
    void inspect() {
        if (inspecting || connection == null) {
            return;
        }
        beginToOwe();
        inspecting = true;
        when(MasterState.ask(redis(), durability.mayWaitForReplicas()), this::inspected, error -> {
            inspecting = false;
            if (state == null) {
                close(String.valueOf(error.getMessage()));
            }
        });
    }

    private void inspected(MasterState found) {
        inspecting = false;
        if (!found.isMaster()) {
            closeIfIdle();
            return;
        }
        boolean first = state == null;
        state = found;
        if (found.objection() == null) {
            eligibleReplicas = replicaCounter.applyAsInt(found);
        }
        if (first) {
            firstInspection.complete(null);
            List.copyOf(open.keySet()).forEach(this::send);
        }
    }

    /** A new connection looks the name up again, which is how some hosts fail over. Calls in flight get their refusals first. */
    private void closeIfIdle() {
        if (state == null || open.isEmpty()) {
            close("it is a replica now");
        }
    }

    /** Completes when the master has first been inspected, or the connection has failed. */
    CompletableFuture<?> firstInspection() {
        return firstInspection;
    }

    /** Why the stocks would not be exact on this master. */
    Optional<String> objection() {
        return Optional.ofNullable(state).map(MasterState::objection).map(why -> "Redis at " + address + " " + why);
    }

    Optional<String> epoch() {
        return Optional.ofNullable(state).map(MasterState::epoch);
    }

    void run(ScriptCall script, Listener listener) {
        beginToOwe();
        open.put(script, listener);
        if (state != null) {
            send(script);
        }
    }

    /** Sends a command that is no request of a caller. */
    <T> CompletionStage<T> ask(Function<RedisAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
        return opening.thenCompose(made -> command.apply(made.async()));
    }

    private RedisAsyncCommands<byte[], byte[]> redis() {
        return requireNonNull(connection).async();
    }

    private void send(ScriptCall script) {
        MasterState master = requireNonNull(state);
        if (master.objection() != null) {
            RedisFault fault =
                    new RedisFault(RedisFault.Kind.NOT_RUN, objection().orElseThrow());
            loop.execute(() -> fail(script, fault));
            return;
        }
        byte[][] arguments = script.argumentsIn(master.epoch());
        long position = ++scriptsSent;
        when(
                redis().<byte[]>evalsha(script.lua.digest, ScriptOutputType.VALUE, script.keys, arguments),
                reply -> ran(script, reply, master.epoch(), position),
                error -> {
                    if (error instanceof RedisNoScriptException) {
                        long again = ++scriptsSent;
                        when(
                                redis().<byte[]>eval(script.lua.source, ScriptOutputType.VALUE, script.keys, arguments),
                                reply -> ran(script, reply, master.epoch(), again),
                                second -> refused(script, second));
                    } else {
                        refused(script, error);
                    }
                });
    }

    private void ran(ScriptCall script, byte[] bytes, String epoch, long position) {
        if (bytes.length == 0) {
            fail(script, RedisFault.DEFERRED);
            return;
        }
        Ran ran = new Ran(script, ScriptReply.of(bytes, epoch), position);
        boolean wanted = durability.isWanted(eligibleReplicas);
        if (wanted && script.changes) {
            unconfirmed.add(ran);
            confirm();
        } else {
            answer(ran, !wanted, null);
        }
    }

    /** Redis runs a connection's commands in order, so a WAIT also covers the scripts whose replies are yet to come. */
    private void confirm() {
        if (confirming || unconfirmed.isEmpty()) {
            return;
        }
        confirming = true;
        heard();
        long covered = scriptsSent;
        when(
                durability.confirm(redis(), eligibleReplicas),
                lack -> confirmed(covered, lack.orElse(null)),
                error -> confirmed(covered, "Redis cannot confirm changes: " + error.getMessage()));
    }

    private void confirmed(long covered, @Nullable String lack) {
        List<Ran> ended = new ArrayList<>();
        while (!unconfirmed.isEmpty() && unconfirmed.element().position <= covered) {
            ended.add(unconfirmed.remove());
        }
        confirming = false;
        heard();
        confirm();
        // WAIT says nothing of other connections' changes, unless this one has written after them.
        ended.forEach(each -> answer(each, lack == null && each.reply.wrote(), lack));
    }

    private void answer(Ran ran, boolean lasting, @Nullable String lack) {
        Listener listener = open.remove(ran.script);
        if (listener != null) {
            listener.answered(ran.script, ran.reply, lasting, lack);
        }
    }

    private void fail(ScriptCall script, RedisFault fault) {
        Listener listener = open.remove(script);
        if (listener != null) {
            listener.failed(script, fault);
        }
    }

    private void refused(ScriptCall script, RedisCommandExecutionException error) {
        fail(script, RedisFault.of(String.valueOf(error.getMessage())));
        if (error instanceof RedisReadOnlyException) {
            closeIfIdle();
        }
    }

    private void beginToOwe() {
        if (!isOwed()) {
            heard();
        }
    }

    private void heard() {
        watchdog.reset(confirming ? durability.patience().toNanos() * (durability.disk() ? 2 : 1) : 0);
    }

    /** Anything but a reply or an error reply ends the connection. */
    private <T> void when(
            CompletionStage<T> command, Consumer<T> replied, Consumer<RedisCommandExecutionException> refused) {
        command.whenCompleteAsync(
                (reply, failure) -> {
                    if (closed) {
                        return;
                    }
                    heard();
                    if (failure == null) {
                        replied.accept(reply);
                    } else if (Causes.root(failure) instanceof RedisCommandExecutionException error) {
                        refused.accept(error);
                    } else {
                        close(Causes.rootMessage(failure));
                    }
                },
                loop);
    }

    private void close(String why) {
        if (closed) {
            return;
        }
        closed = true;
        watchdog.stop();
        firstInspection.complete(null);
        opening.thenAccept(StatefulRedisConnection::closeAsync);
        RedisFault fault = state == null
                ? new RedisFault(RedisFault.Kind.NOT_RUN, "Cannot reach Redis at " + address + ": " + why)
                : new RedisFault(RedisFault.Kind.LOST, "Lost Redis at " + address + ": " + why);
        List.copyOf(open.keySet()).forEach(script -> fail(script, fault));
    }
}
