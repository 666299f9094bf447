package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Command;
import dev.fairing.tokens.stock.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One call of tokens.lua for some requests on one key. That file describes the arguments and the reply. */
final class ScriptCall {
    private static final Verdict[] VERDICTS = Verdict.values();
    private static final int REPLAYED = 128;
    private static final byte[] NO_ID = {};
    private static final int EPOCH_ARGUMENT = 2;
    private static final String KEY_START = "fairing:{tokens:";
    private static final Pattern KEY =
            Pattern.compile(Pattern.quote(KEY_START) + "(.*)}:(?:stock|holds|ids|older-ids)", Pattern.DOTALL);

    /** The pattern by which SCAN finds the keys of all stocks. */
    static final String ALL_KEYS = KEY_START + "*";

    /**
     * Keeps the calls of one server in order. Each leaves its own turn in a field of the stock, and the next runs only if
     * it finds that turn there.
     *
     * @param before empty if no call is ahead of this one
     * @param own empty if no call will be sent before this one is answered
     */
    record Turn(String field, String before, String own) {
        static final Turn NONE = new Turn("", "", "");
    }

    final Script lua;
    final List<Call> calls;
    final byte[][] keys;
    final Turn turn;
    /** Whether any request is not a query. */
    final boolean changes;

    private final byte[][] arguments;
    private final int[] argumentBytes;

    ScriptCall(Script lua, byte[][] keys, List<Call> calls, long windowMillis, Sightings.Sighting seen, Turn turn) {
        this.lua = lua;
        this.turn = turn;
        this.calls = calls;
        this.keys = keys;
        argumentBytes = new int[calls.size()];
        List<byte[]> all = new ArrayList<>(calls.size() + 16);
        all.add(number(windowMillis));
        all.add(number(calls.size()));
        all.add(NO_ID);
        all.add(number(seen.serial()));
        for (String text : List.of(seen.writtenIn(), seen.lastSeenIn(), turn.field, turn.before, turn.own)) {
            all.add(text.getBytes(US_ASCII));
        }
        boolean anyChange = false;
        for (Call call : calls) {
            boolean change = call.request.operation().changes();
            all.add(change ? call.request.id().getBytes(UTF_8) : NO_ID);
            anyChange |= change;
        }
        for (int from = 0, to = 1; from < calls.size(); from = to++) {
            Command first = calls.get(from).request;
            while (to < calls.size() && first.asksTheSameAs(calls.get(to).request)) {
                to++;
            }
            byte[] shared = ("" + first.operation().letter + first.quantity() + ' ' + first.ttlMillis() + ' '
                            + first.reservation())
                    .getBytes(UTF_8);
            all.add(number(to - from));
            all.add(shared);
            Arrays.fill(argumentBytes, from, to, shared.length);
        }
        changes = anyChange;
        arguments = all.toArray(byte[][]::new);
    }

    /** The epoch is known only once there is a connection. */
    byte[][] argumentsIn(String epoch) {
        arguments[EPOCH_ARGUMENT] = epoch.getBytes(US_ASCII);
        return arguments;
    }

    /** The key of the stock to which a key of Redis belongs. */
    static Optional<String> stockOf(byte[] redisKey) {
        Matcher parts = KEY.matcher(new String(redisKey, UTF_8));
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    /** They share a slot. The word inside the braces keeps that so for a key that starts with a brace itself. */
    static byte[][] keysOf(String key) {
        String start = KEY_START + key;
        return new byte[][] {
            (start + "}:stock").getBytes(UTF_8),
            (start + "}:holds").getBytes(UTF_8),
            (start + "}:ids").getBytes(UTF_8),
            (start + "}:older-ids").getBytes(UTF_8)
        };
    }

    /** Hands each call its result. */
    void read(ScriptReply reply, BiConsumer<Call, Answer> reader) {
        ByteBuffer records = reply.records();
        for (int i = 0; i < calls.size(); i++) {
            int code = Byte.toUnsignedInt(records.get());
            long remaining = (long) records.getDouble();
            records.position(records.position() + argumentBytes[i]);
            Call call = calls.get(i);
            reader.accept(call, VERDICTS[code % REPLAYED].result(call.request, remaining, code >= REPLAYED));
        }
    }

    private static byte[] number(long value) {
        return Long.toString(value).getBytes(US_ASCII);
    }
}
