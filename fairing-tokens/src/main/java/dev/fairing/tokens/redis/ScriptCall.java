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
import java.util.function.BiConsumer;

/** One call of tokens.lua for some requests on one key. That file describes the arguments and the reply. */
final class ScriptCall {
    private static final Verdict[] VERDICTS = Verdict.values();
    private static final int REPLAYED = 128;
    private static final byte[] NO_ID = {};

    final Script lua;
    final List<Call> calls;
    final byte[][] keys;
    final byte[][] arguments;
    /** Whether any request is not a query. */
    final boolean changes;

    private final int[] argumentBytes;

    ScriptCall(Script lua, byte[][] keys, List<Call> calls, long windowMillis) {
        this.lua = lua;
        this.calls = calls;
        this.keys = keys;
        argumentBytes = new int[calls.size()];
        List<byte[]> all = new ArrayList<>(calls.size() + 8);
        all.add(number(windowMillis));
        all.add(number(calls.size()));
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

    /** They share a slot. The word inside the braces keeps that so for a key that starts with a brace itself. */
    static byte[][] keysOf(String key) {
        String start = "fairing:{tokens:" + key;
        return new byte[][] {
            (start + "}:stock").getBytes(UTF_8),
            (start + "}:holds").getBytes(UTF_8),
            (start + "}:ids").getBytes(UTF_8),
            (start + "}:older-ids").getBytes(UTF_8)
        };
    }

    /** Hands each call its result. */
    void read(byte[] reply, BiConsumer<Call, Answer> reader) {
        ByteBuffer records = ByteBuffer.wrap(reply);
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
