package dev.fairing.views;

import java.util.Map;
import java.util.Optional;

/** Keeps the newest version of each key, in whatever order they are written. Each method may throw {@link ViewException}. */
interface DurableCopy extends AutoCloseable {
    /** Returns {@code known} itself unless the copy has a newer version. */
    Version read(String key, Version known);

    /** 0 if the key has never been written. */
    long numberOf(String key);

    void write(Map<String, Version> versions);

    Map<Integer, Position> checkpoint(String topicId);

    void checkpoint(String topicId, Map<Integer, Position> positions);

    boolean hasConnected();

    Optional<String> fault();

    @Override
    void close();
}
