package dev.fairing.tokens.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.stock.Answer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one key, on their way to Redis in batches. It exists while it has any.
 *
 * <p>While the key is busy, a batch is sent before the one ahead of it is answered, so that Redis never waits for this
 * server. The order holds all the same, because Redis runs such a batch only if the one ahead has run. Once any comes
 * back without having run, nothing is sent until all are back, and they then return to the head of the queue.
 *
 * <p>A request is sent again only if it has an id, or is known not to have run. Only the event loop touches this.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class KeyQueue implements RedisNode.Listener {
    /** Redis does nothing else during a call. */
    private static final int MAX_BATCH = 128;
    /** A smaller batch is over so soon that the next one can wait for it. */
    private static final int MIN_LEADING_BATCH = 32;

    private static final int MAX_IN_FLIGHT = 4;
    /** A stock that does not exist keeps no turns, and two servers may share a field for them. Overlapping is then futile. */
    private static final int CALLS_WITHOUT_OVERLAP = 64;

    private static final long RETRY_MILLIS = 50;

    private final RedisStore store;
    private final EventLoop loop;
    private final String key;
    private final byte[][] keys;
    private final Deque<Call> waiting = new ArrayDeque<>();
    /** In the order of sending, those that are unanswered or have come back without running. */
    private final Deque<ScriptCall> sent = new ArrayDeque<>();

    private int returned;
    private @Nullable RedisNode node;
    /** The turn of the call that was sent last, or empty if none may follow it yet. */
    private String lastTurn = "";

    private Script lua = Script.USUAL;
    private int withoutOverlap;
    private boolean mustPause;
    private boolean scheduled;

    KeyQueue(RedisStore store, EventLoop loop, String key) {
        this.store = store;
        this.loop = loop;
        this.key = key;
        keys = ScriptCall.keysOf(key);
    }

    void add(Call call) {
        waiting.add(call);
        if (!scheduled && (sent.isEmpty() || mayOverlap())) {
            // After the other requests that the loop has just read.
            scheduled = true;
            loop.execute(this::resume);
        }
    }

    private void resume() {
        scheduled = false;
        sendWhatMayGo();
    }

    /** Only a full batch goes early, because a call costs Redis as much as about thirty of its requests. */
    private boolean mayOverlap() {
        return waiting.size() >= MAX_BATCH && !lastTurn.isEmpty() && returned == 0 && sent.size() < MAX_IN_FLIGHT;
    }

    @SuppressWarnings("ReferenceEquality")
    private void sendWhatMayGo() {
        if (!sent.isEmpty() && returned == sent.size()) {
            sent.descendingIterator().forEachRemaining(this::putBack);
            sent.clear();
            returned = 0;
        }
        if (mustPause) {
            pauseOnceAllAreBack();
            return;
        }
        while (!waiting.isEmpty() && (sent.isEmpty() || mayOverlap())) {
            RedisNode master = store.connections.ofKey(keys[0]);
            if (!sent.isEmpty() && master != node) {
                return;
            }
            node = master;
            sendBatch();
        }
        if (sent.isEmpty() && !scheduled) {
            store.forget(key);
        }
    }

    private void pauseOnceAllAreBack() {
        if (sent.isEmpty() && !scheduled) {
            scheduled = true;
            loop.schedule(
                    () -> {
                        mustPause = false;
                        resume();
                    },
                    RETRY_MILLIS,
                    MILLISECONDS);
        }
    }

    private void sendBatch() {
        int most = Math.min(MAX_BATCH, waiting.size());
        List<Call> batch = new ArrayList<>(most);
        // The script does not look for an id among those of its own call.
        Set<String> ids = new HashSet<>(2 * most);
        boolean changes = false;
        for (Call next; batch.size() < MAX_BATCH && (next = waiting.peek()) != null; waiting.remove()) {
            if (!next.done && !next.request.id().isEmpty() && !ids.add(next.request.id())) {
                break;
            } else if (!next.done) {
                batch.add(next);
                changes |= next.request.operation().changes();
            }
        }
        if (batch.isEmpty()) {
            return;
        }
        withoutOverlap = Math.max(0, withoutOverlap - 1);
        // Leaving a turn is a write, so a quiet stock and a batch of queries are spared it.
        boolean leads = changes && batch.size() >= MIN_LEADING_BATCH && withoutOverlap == 0 && lua == Script.USUAL;
        ScriptCall script =
                store.newCall(lua, key, keys, batch, store.turns.next(sent.isEmpty() ? "" : lastTurn, leads));
        lastTurn = script.turn.own();
        lua = Script.USUAL;
        sent.add(script);
        store.send(node, script, this);
    }

    @Override
    public void answered(ScriptCall script, ScriptReply reply, boolean lasting, @Nullable String unconfirmed) {
        sent.remove(script);
        store.saw(key, reply, lasting);
        sendWhatMayGo();
        if (unconfirmed != null) {
            store.report(key, new RedisFault(RedisFault.Kind.LOST, unconfirmed));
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
        returned++;
        if (fault.kind() == RedisFault.Kind.DEFERRED) {
            withoutOverlap = CALLS_WITHOUT_OVERLAP;
        } else if (fault.kind() == RedisFault.Kind.FULL && script.lua == Script.USUAL) {
            store.report(key, fault);
            lua = Script.WHEN_FULL;
        } else {
            store.report(key, fault);
            mustPause = true;
            script.calls.forEach(call -> endUnlessItMayBeRetried(call, fault));
        }
        sendWhatMayGo();
    }

    private static void endUnlessItMayBeRetried(Call call, RedisFault fault) {
        call.uncertain |= fault.kind() == RedisFault.Kind.LOST;
        if (fault.kind() == RedisFault.Kind.FULL) {
            call.fail(Outcome.OVERLOADED, fault.message());
        } else if (fault.kind() == RedisFault.Kind.BROKEN || (call.uncertain && !call.request.isRepeatable())) {
            call.fail(Outcome.OUTCOME_UNKNOWN, fault.message());
        }
    }

    private void putBack(ScriptCall script) {
        for (int i = script.calls.size() - 1; i >= 0; i--) {
            waiting.addFirst(script.calls.get(i));
        }
    }
}
