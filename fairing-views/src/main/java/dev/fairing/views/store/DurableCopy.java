package dev.fairing.views.store;

import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the newest version of each key, in whatever order they are written. Each method may throw {@link ViewFailure}. */
public interface DurableCopy extends AutoCloseable {
    /** Returns {@code known} itself unless the copy has a newer version. */
    Version read(String key, Version known);

    /** 0 if the key has never been written. */
    long numberOf(String key);

    /** Returns the failures of the keys whose own view is refused. The others are written. Any other failure is thrown. */
    Map<String, ViewFailure> write(Map<String, Version> versions);

    /** Checks the precondition and writes in one step. Returns the newest version afterwards, numbered by the copy. */
    Version writeIf(String key, @Nullable View view, Precondition precondition);

    Map<Integer, Position> checkpoint(String topicId);

    void checkpoint(String topicId, Map<Integer, Position> positions);

    boolean hasConnected();

    Optional<String> fault();

    @Override
    void close();
}
