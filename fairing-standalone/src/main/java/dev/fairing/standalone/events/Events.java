package dev.fairing.standalone.events;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Route;
import dev.fairing.standalone.linking.Surrounding;
import dev.fairing.standalone.message.EntityProviders;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseBroadcaster;
import jakarta.ws.rs.sse.SseEventSink;

/** The server-sent events of one application. */
public final class Events implements Sse {
    private final EventFormat format;

    public Events(EntityProviders providers) {
        format = new EventFormat(providers);
    }

    @Override
    public OutboundSseEvent.Builder newEventBuilder() {
        return new EventBuilder();
    }

    @Override
    public SseBroadcaster newBroadcaster() {
        return new Broadcaster(format);
    }

    /** The source of an {@link SseEventSink} argument. */
    public Surrounding sinks() {
        return new Surrounding() {
            @Override
            public Object get(Call call) {
                return new EventSink(call, format);
            }

            @Override
            public Route.Step around(Route.Step invocation, int index) {
                return call -> ((EventSink) requireNonNull(call.arguments()[index])).serve(invocation);
            }
        };
    }
}
