package dev.fairing.standalone;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A part of the start that runs on a thread of its own. Nearly all of a start is the loading of classes, and Jackson,
 * the validator and Netty can load theirs side by side.
 */
final class HeadStart<T> implements Supplier<T> {
    private final CompletableFuture<T> result;

    private HeadStart(CompletableFuture<T> result) {
        this.result = result;
    }

    static <T> HeadStart<T> of(Supplier<T> work) {
        return new HeadStart<>(CompletableFuture.supplyAsync(work, HeadStart::inBackground));
    }

    static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "fairing-start");
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits for the work, and throws what that has thrown. */
    @Override
    public T get() {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
