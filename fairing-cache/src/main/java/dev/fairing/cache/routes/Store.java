package dev.fairing.cache.routes;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The replies of all routes of a server, within one bound in bytes. Any thread may use it. */
final class Store {
    private final Cache<Key, StoredReply> replies;

    Store(long maxBytes, LongSupplier clock) {
        replies = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .<Key, StoredReply>weigher((key, reply) -> reply.weight())
                .expireAfter(new AtItsTime())
                .ticker(clock::getAsLong)
                // The thread that adds a reply also makes room for it, so that a flood cannot outrun the eviction.
                .executor(Runnable::run)
                .removalListener(Store::removed)
                .build();
    }

    /** A reply ages from when it was asked for, not from when it was stored. */
    private static final class AtItsTime implements Expiry<Key, StoredReply> {
        @Override
        public long expireAfterCreate(Key key, StoredReply reply, long now) {
            return Math.max(0, key.route().rule.life().toNanos() - (now - reply.madeFor.time()));
        }

        @Override
        public long expireAfterUpdate(Key key, StoredReply reply, long now, long left) {
            return expireAfterCreate(key, reply, now);
        }

        @Override
        public long expireAfterRead(Key key, StoredReply reply, long now, long left) {
            return left;
        }
    }

    private static void removed(@Nullable Key key, @Nullable StoredReply reply, RemovalCause cause) {
        requireNonNull(key).route().replies.forget(requireNonNull(reply));
    }

    @Nullable
    StoredReply get(Key key) {
        return replies.getIfPresent(key);
    }

    void put(StoredReply reply) {
        replies.put(reply.madeFor.key(), reply);
    }

    /** For a reply that has grown, if it is still here. */
    void weighAgain(StoredReply reply) {
        replies.asMap().replace(reply.madeFor.key(), reply, reply);
    }

    void remove(StoredReply reply) {
        replies.asMap().remove(reply.madeFor.key(), reply);
    }

    void removeExpired() {
        replies.cleanUp();
    }
}
