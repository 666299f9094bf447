package dev.fairing.standalone.events;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.SseBroadcaster;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each event to many sinks. It is encoded once and only queued for each, so no client waits for another. */
final class Broadcaster implements SseBroadcaster {
    private static final Logger LOG = LoggerFactory.getLogger(Broadcaster.class);

    private final EventFormat format;

    /** Whoever removes a sink tells the listeners, so they hear of it once. */
    private final Set<SseEventSink> sinks = ConcurrentHashMap.newKeySet();

    private final List<BiConsumer<SseEventSink, Throwable>> errorListeners = new CopyOnWriteArrayList<>();
    private final List<Consumer<SseEventSink>> closeListeners = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    Broadcaster(EventFormat format) {
        this.format = format;
    }

    @Override
    public void onError(BiConsumer<SseEventSink, Throwable> listener) {
        checkOpen();
        errorListeners.add(requireNonNull(listener, "onError"));
    }

    @Override
    public void onClose(Consumer<SseEventSink> listener) {
        checkOpen();
        closeListeners.add(requireNonNull(listener, "onClose"));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void register(SseEventSink sink) {
        boolean added;
        synchronized (this) {
            checkOpen();
            added = sinks.add(requireNonNull(sink, "sink"));
        }
        if (added && sink instanceof EventSink own) {
            own.closeAtStop();
            own.closure().whenComplete((unused, cause) -> remove(sink, cause));
        }
    }

    /** The stage completes when each sink has written the event or failed. */
    @Override
    public CompletionStage<?> broadcast(OutboundSseEvent event) {
        requireNonNull(event, "event");
        checkOpen();
        byte[] bytes;
        try {
            bytes = format.encode(event);
        } catch (IOException | RuntimeException e) {
            return EventSink.unwritable(e);
        }
        return CompletableFuture.allOf(sinks.stream()
                .map(sink -> sink instanceof EventSink own ? own.offer(bytes) : sendToOther(sink, event))
                .map(sent -> sent.handle((unused, cause) -> true).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new));
    }

    /** A sink of the application's own, such as a wrapper, shows that it has closed only when it is used. */
    private CompletionStage<?> sendToOther(SseEventSink sink, OutboundSseEvent event) {
        try {
            if (!sink.isClosed()) {
                return sink.send(event).whenComplete((unused, cause) -> {
                    if (cause != null) {
                        remove(sink, cause);
                    }
                });
            }
            remove(sink, null);
        } catch (RuntimeException e) {
            remove(sink, e);
        }
        return CompletableFuture.completedFuture(null);
    }

    private void remove(SseEventSink sink, @Nullable Throwable cause) {
        if (sinks.remove(sink)) {
            if (cause != null) {
                errorListeners.forEach(listener -> guarded(() -> listener.accept(sink, cause)));
            }
            closeListeners.forEach(listener -> guarded(() -> listener.accept(sink)));
        }
    }

    private static void guarded(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException e) {
            LOG.error("A broadcaster's listener or sink failed", e);
        }
    }

    @Override
    public void close() {
        close(true);
    }

    @Override
    public void close(boolean cascading) {
        synchronized (this) {
            closed = true;
        }
        if (cascading) {
            for (SseEventSink sink : sinks) {
                guarded(sink::close);
                remove(sink, null);
            }
        }
        sinks.clear();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The broadcaster is closed");
        }
    }
}
