package dev.fairing.dropwizard.servlet;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.lanes.Lane;
import dev.fairing.dropwizard.lanes.Target;
import dev.fairing.netty.request.WireExchange;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.InputStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * A request on the direct lane, as the engine's side of it sees it. Such a request either enters Jetty's servlet context
 * at once, for its filters, or takes the short cut: it goes straight to the engine, and enters the context only if it
 * turns out to need something that the context has.
 */
public interface DirectAccess {
    /** The request attribute that holds this. It is not among the attributes' names. */
    String ATTRIBUTE = DirectAccess.class.getName();

    /** Goes on with a request that has entered the context late, once it has reached the end of the filter chain. */
    interface Arrival {
        /** Returns the last step of the servlet's call. */
        Departure arrived(HttpServletRequest request, HttpServletResponse response);
    }

    /** Throws what the container is to hear of. */
    interface Departure {
        void leave() throws ServletException;
    }

    WireExchange wire();

    /** Where the request leads, as it was sent. */
    Target target();

    /** Whether the request beneath a servlet request is still the one that {@link #target} was found for. */
    boolean isAsSent(Request seen);

    /** The request as the connector's customizers have left it. They wrap the one that was sent. */
    Request request();

    /** When the request's turn came, by {@link System#nanoTime}. It is known only if a route is cached. */
    long startNanos();

    /** Whether Jetty's gzip settings let a reply to this request be compressed, if its type and length do. */
    boolean mayCompress();

    HttpFields headers();

    InputStream body();

    /** The servlet request's attributes, other than those that the context adds. */
    Attributes attributes();

    boolean isSecure();

    /** Gives the request's first task to a worker or to the event loop, as its route says. */
    void dispatch(Runnable task);

    /** Sends a whole reply on the short cut. Returns false, with nothing done, if the context must send it.
     *
     * @param isLong whether it comes from {@link dev.fairing.core.exchange.Exchange#sendLong}, whose caller keeps the array
     */
    boolean send(ResponseHead head, byte[] body, int length, boolean isLong);

    /** Whether a reply can go out without its body being copied. */
    boolean canSendStored(ResponseHead head, StoredBody body);

    /**
     * Sends a reply that {@link #canSendStored} allows.
     *
     * @param head null if it has been set on the servlet response
     */
    void sendStored(@Nullable ResponseHead head, StoredBody body);

    /** Leaves the short cut, on the calling thread. No filter of the application's applies, so none is run late. */
    void enterContext(Arrival arrival);

    /**
     * Leaves the short cut as if the request had entered the context before its first task, so that the application can still
     * make it asynchronous. Returns false, with nothing done, unless the caller is that task and the reply is still open.
     */
    boolean enterContextAside(Arrival arrival);

    /** Entering the context late costs more than entering it at once, which later requests like this one therefore do. */
    void noteUseOfServletObjects();

    /** What {@link #enterContext} was given. It is null for a request that entered at once, and when asked again. */
    @Nullable
    Arrival takeArrival();

    /** Notes where the request has ended up after its filters, for the lane table's counts. */
    void reached(@Nullable Destination destination, Lane lane);
}
