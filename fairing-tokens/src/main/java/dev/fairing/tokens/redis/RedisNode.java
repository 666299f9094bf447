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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one master. It is never opened again and repeats no command, so a script runs at most once for
 * each call, and a WAIT always follows its scripts on their own connection. Only the event loop touches it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class RedisNode {
    /** Hears once of each call, later. */
    interface Listener {
        /** The script has run. Unless it is null, the last argument says why that may not last. */
        void answered(ScriptCall script, byte[] reply, @Nullable String unconfirmed);

        void failed(ScriptCall script, RedisFault fault);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Ran(ScriptCall script, byte[] reply) {}

    private final EventLoop loop;
    private final RedisMasters.Address address;
    private final CompletionStage<StatefulRedisConnection<byte[], byte[]>> opening;
    private final RedisAccess access;
    private final Durability durability;
    private final Watchdog watchdog;
    private final Map<ScriptCall, Listener> open = new LinkedHashMap<>();

    private @Nullable StatefulRedisConnection<byte[], byte[]> connection;
    /** They wait for the next WAIT, of which one at a time is under way. */
    private List<Ran> unconfirmed = new ArrayList<>();

    private boolean confirming;
    private boolean closed;

    RedisNode(
            EventLoop loop, RedisMasters.Address address, RedisAccess access, Durability durability, Duration silence) {
        this.loop = loop;
        this.address = address;
        this.access = access;
        this.opening = access.connect(address);
        this.durability = durability;
        watchdog = new Watchdog(
                loop,
                silence,
                () -> !open.isEmpty(),
                () -> close("it has been silent for " + silence.toMillis() + " ms"));
        opening.whenCompleteAsync(this::opened, loop);
    }

    private void opened(StatefulRedisConnection<byte[], byte[]> made, @Nullable Throwable failure) {
        if (failure != null) {
            close(access.explain(failure));
        } else if (!closed) {
            connection = made;
            watchdog.reset();
            List.copyOf(open.keySet()).forEach(this::send);
        }
    }

    boolean isClosed() {
        return closed || (connection != null && !connection.isOpen());
    }

    void run(ScriptCall script, Listener listener) {
        if (open.isEmpty()) {
            watchdog.reset();
        }
        open.put(script, listener);
        if (connection != null) {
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
        when(
                redis().<byte[]>evalsha(script.lua.digest, ScriptOutputType.VALUE, script.keys, script.arguments),
                reply -> ran(script, reply),
                error -> {
                    if (error instanceof RedisNoScriptException) {
                        when(
                                redis().<byte[]>eval(
                                                script.lua.source,
                                                ScriptOutputType.VALUE,
                                                script.keys,
                                                script.arguments),
                                reply -> ran(script, reply),
                                again -> refused(script, again));
                    } else {
                        refused(script, error);
                    }
                });
    }

    private void ran(ScriptCall script, byte[] reply) {
        if (!durability.isWanted() || !script.changes) {
            answer(new Ran(script, reply), null);
            return;
        }
        unconfirmed.add(new Ran(script, reply));
        confirm();
    }

    private void confirm() {
        if (confirming || unconfirmed.isEmpty()) {
            return;
        }
        confirming = true;
        List<Ran> covered = unconfirmed;
        unconfirmed = new ArrayList<>();
        when(
                durability.confirm(redis()),
                lack -> confirmed(covered, lack.orElse(null)),
                error -> confirmed(covered, "Redis cannot confirm changes: " + error.getMessage()));
    }

    private void confirmed(List<Ran> covered, @Nullable String lack) {
        confirming = false;
        confirm();
        covered.forEach(each -> answer(each, lack));
    }

    private void answer(Ran answer, @Nullable String lack) {
        Listener listener = open.remove(answer.script);
        if (listener != null) {
            listener.answered(answer.script, answer.reply, lack);
        }
    }

    private void refused(ScriptCall script, RedisCommandExecutionException error) {
        requireNonNull(open.remove(script)).failed(script, RedisFault.of(String.valueOf(error.getMessage())));
        // A new connection looks the name up again, which is how some hosts fail over.
        if (error instanceof RedisReadOnlyException && open.isEmpty()) {
            close("it is a replica now");
        }
    }

    /** Anything but a reply or an error reply ends the connection. */
    private <T> void when(
            CompletionStage<T> command, Consumer<T> replied, Consumer<RedisCommandExecutionException> refused) {
        command.whenCompleteAsync(
                (reply, failure) -> {
                    if (closed) {
                        return;
                    }
                    watchdog.reset();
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
        opening.thenAccept(StatefulRedisConnection::closeAsync);
        RedisFault fault = connection == null
                ? new RedisFault(RedisFault.Kind.NOT_RUN, "Cannot reach Redis at " + address + ": " + why)
                : new RedisFault(RedisFault.Kind.LOST, "Lost Redis at " + address + ": " + why);
        Map<ScriptCall, Listener> ended = new LinkedHashMap<>(open);
        open.clear();
        ended.forEach((script, listener) -> listener.failed(script, fault));
    }
}
