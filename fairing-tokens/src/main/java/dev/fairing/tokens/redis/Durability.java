package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.shaded.io.lettuce.core.api.async.RedisAsyncCommands;
import dev.fairing.shaded.io.lettuce.core.codec.ByteArrayCodec;
import dev.fairing.shaded.io.lettuce.core.output.ArrayOutput;
import dev.fairing.shaded.io.lettuce.core.protocol.CommandArgs;
import dev.fairing.shaded.io.lettuce.core.protocol.ProtocolKeyword;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** What must hold a change before its caller hears of it: so many replicas, and perhaps their disks and the master's. */
record Durability(int replicas, boolean disk, Duration patience) {
    private static final ProtocolKeyword WAITAOF = () -> "WAITAOF".getBytes(US_ASCII);

    boolean isWanted() {
        return replicas > 0 || disk;
    }

    /** Waits for all that this connection has written. The result says what fell short, if anything did. */
    CompletionStage<Optional<String>> confirm(RedisAsyncCommands<byte[], byte[]> redis) {
        if (!disk) {
            return redis.waitForReplication(replicas, patience.toMillis()).thenApply(this::shortOf);
        }
        return redis.dispatch(
                        WAITAOF,
                        new ArrayOutput<>(ByteArrayCodec.INSTANCE),
                        new CommandArgs<>(ByteArrayCodec.INSTANCE)
                                .add(1)
                                .add(replicas)
                                .add(patience.toMillis()))
                .thenApply(counts -> (Long) counts.get(0) < 1
                        ? Optional.of("Redis has not written the change to its disk in time")
                        : shortOf((Long) counts.get(1)));
    }

    private Optional<String> shortOf(long confirmed) {
        return confirmed >= replicas
                ? Optional.empty()
                : Optional.of(confirmed + " of " + replicas + " replicas have confirmed the change in time");
    }
}
