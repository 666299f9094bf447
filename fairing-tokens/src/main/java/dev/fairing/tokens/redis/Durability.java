package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.shaded.io.lettuce.core.api.async.RedisAsyncCommands;
import dev.fairing.shaded.io.lettuce.core.codec.ByteArrayCodec;
import dev.fairing.shaded.io.lettuce.core.output.ArrayOutput;
import dev.fairing.shaded.io.lettuce.core.protocol.CommandArgs;
import dev.fairing.shaded.io.lettuce.core.protocol.ProtocolKeyword;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * What must hold a change before its caller hears of it: replicas, and perhaps disks.
 *
 * @param replicas the user's number, or null for each replica that could take over
 * @param disk whether the master, and the user's number of replicas, must have it on disk
 */
record Durability(@Nullable Integer replicas, boolean disk, Duration patience) {
    private static final ProtocolKeyword WAITAOF = () -> "WAITAOF".getBytes(US_ASCII);

    boolean mayWaitForReplicas() {
        return replicas == null || replicas > 0;
    }

    /** @param eligible how many replicas could take over */
    boolean isWanted(int eligible) {
        return disk || requireNonNullElse(replicas, eligible) > 0;
    }

    /** Waits for all that this connection has written. The result says what fell short, if anything did. */
    CompletionStage<Optional<String>> confirm(RedisAsyncCommands<byte[], byte[]> redis, int eligible) {
        if (!disk) {
            return inMemory(redis, requireNonNullElse(replicas, eligible));
        }
        CompletionStage<Optional<String>> written = onDisk(redis, requireNonNullElse(replicas, 0));
        return replicas != null || eligible == 0
                ? written
                : written.thenCombine(inMemory(redis, eligible), (first, second) -> first.or(() -> second));
    }

    private CompletionStage<Optional<String>> inMemory(RedisAsyncCommands<byte[], byte[]> redis, int wanted) {
        return redis.waitForReplication(wanted, patience.toMillis()).thenApply(confirmed -> shortOf(wanted, confirmed));
    }

    private CompletionStage<Optional<String>> onDisk(RedisAsyncCommands<byte[], byte[]> redis, int wanted) {
        return redis.dispatch(
                        WAITAOF,
                        new ArrayOutput<>(ByteArrayCodec.INSTANCE),
                        new CommandArgs<>(ByteArrayCodec.INSTANCE)
                                .add(1)
                                .add(wanted)
                                .add(patience.toMillis()))
                .thenApply(counts -> (Long) counts.get(0) < 1
                        ? Optional.of("Redis has not written the change to its disk in time")
                        : shortOf(wanted, (Long) counts.get(1)));
    }

    private static Optional<String> shortOf(int wanted, long confirmed) {
        return confirmed >= wanted
                ? Optional.empty()
                : Optional.of(confirmed + " of " + wanted + " replicas have confirmed the change in time");
    }
}
