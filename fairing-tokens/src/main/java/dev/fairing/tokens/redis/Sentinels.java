package dev.fairing.tokens.redis;

import dev.fairing.shaded.io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks the Sentinels in turn until one names the master. It begins with the one that did so last time. */
final class Sentinels {
    private final RedisAccess access;
    private final List<RedisURI> all;
    private final AtomicInteger first = new AtomicInteger();

    Sentinels(RedisAccess access, List<RedisURI> all) {
        this.access = access;
        this.all = all;
    }

    CompletionStage<RedisMasters.Address> master() {
        return ask(first.get(), new ArrayList<>());
    }

    void beginWithNext() {
        first.updateAndGet(index -> (index + 1) % all.size());
    }

    private CompletionStage<RedisMasters.Address> ask(int index, List<String> failures) {
        return access.askSentinel(all.get(index))
                .thenApply(master -> {
                    first.set(index);
                    return master;
                })
                .exceptionallyCompose(failure -> {
                    failures.add(RedisMasters.Address.of(all.get(index)) + ": " + access.explain(failure));
                    return failures.size() < all.size()
                            ? ask((index + 1) % all.size(), failures)
                            : CompletableFuture.failedStage(new IllegalStateException(
                                    "No Sentinel names the master. " + String.join("; ", failures)));
                });
    }
}
