package dev.fairing.views.store;

import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Where a server's views are. Any thread may call it, and each method may throw {@link ViewFailure}. */
public interface Store extends AutoCloseable {
    /** Null only if there is certainly no such view. */
    @Nullable
    View get(String key);

    /** What {@link #get} would give without waiting, or null. */
    @Nullable
    View held(String key);

    /** Makes this the newest version, if the precondition holds at that very moment. A null view deletes. */
    void write(String key, @Nullable View view, Precondition precondition);

    /** Throws if {@link #follow} would now have no room for it. */
    default void requireRoom(String key, View view) {}

    /** Takes a version from the topic, unless it has a newer one. It may wait, which holds the topic's reader back. */
    void follow(String key, Version version) throws InterruptedException;

    /** The reader begins with a topic, which may have replaced another. Returns where to go on reading, by partition. */
    Map<Integer, Position> begin(String topicId);

    /** All that came before these positions has been given to {@link #follow}. */
    default void reached(String topicId, Map<Integer, Position> positions) throws InterruptedException {}

    /** Whether a deletion outlasts the topic's record of it. */
    default boolean remembersDeletions() {
        return false;
    }

    /** Whether it has reached whatever is behind it, at least once. */
    default boolean isReady() {
        return true;
    }

    Optional<String> fault();

    Map<String, LongSupplier> meters();

    @Override
    default void close() {}
}
