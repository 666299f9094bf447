package dev.fairing.netty.request;

import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.ResponseHead;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What the {@link Reception} steps have decided about one request. It is written only by them, on the event loop. */
public final class Visit {
    final List<String> replyHeaders = new ArrayList<>(8);

    @Nullable
    String client;

    @Nullable
    String scheme;

    @Nullable
    String requestId;

    @Nullable
    String traceId;

    @Nullable
    ResponseHead answer;

    @Nullable
    Executor scope;

    @Nullable
    ExchangeListener listener;

    private final RequestHead request;

    Visit(RequestHead request) {
        this.request = request;
    }

    /** Says whom a proxy has forwarded the request for, and what they asked for. Null leaves a part as it is. */
    public void forwarded(@Nullable String clientAddress, @Nullable String clientScheme, @Nullable String authority) {
        client = clientAddress;
        scheme = clientScheme;
        if (authority != null && !authority.isEmpty() && RequestHead.isHost(authority)) {
            request.authority = authority;
        }
    }

    /** The client's address, if a proxy has named it. */
    public @Nullable String client() {
        return client;
    }

    /** Names the request in logs, and in a header of both the request and its reply. */
    public void identify(String header, String id) {
        requestId = id;
        if (request.refusal == null) {
            request.headers.set(header, id);
        }
        addToReply(header, id);
    }

    public void inTrace(String id) {
        traceId = id;
    }

    /** Adds a header to whatever reply is sent, unless that has one of the name. Vary is always added. */
    public void addToReply(String name, String value) {
        replyHeaders.add(name);
        replyHeaders.add(value);
    }

    /** Replies with no body, in the handler's place. */
    public void answer(ResponseHead head) {
        answer = head;
    }

    /** Runs each stretch of the handler's work through an executor, which must do so on the calling thread. */
    public void surround(Executor around) {
        Executor outer = scope;
        scope = outer == null ? around : stretch -> outer.execute(() -> around.execute(stretch));
    }

    /** Tells a listener when the exchange has ended. There can be one. */
    public void whenFinished(ExchangeListener finished) {
        listener = finished;
    }
}
