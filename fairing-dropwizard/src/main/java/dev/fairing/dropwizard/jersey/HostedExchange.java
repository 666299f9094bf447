package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.RequestFacts;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.SecurityContext;
import java.net.URI;
import org.glassfish.jersey.internal.PropertiesDelegate;

/** An exchange with what Jersey's side of a request would otherwise take from the servlet container. */
public interface HostedExchange extends Exchange {
    URI baseUri();

    URI requestUri();

    /** Where the request leads, as it was sent. */
    Lookup lookup();

    SecurityContext securityContext();

    /** The request's properties, which are the attributes of its servlet request. */
    PropertiesDelegate properties();

    /** Whether the request has servlet objects yet. */
    boolean isInContext();

    /** A request that has none yet gets its servlet objects when one is first asked for. */
    HttpServletRequest servletRequest();

    HttpServletResponse servletResponse();

    /** What the reply cache needs of the request. */
    RequestFacts facts();

    /** Keeps the request open after the call that began it has returned. */
    void suspend();

    /** Unlike {@link #send} with no bytes, it leaves the reply open to the servlet filters. */
    void sendWithoutEntity(ResponseHead head);

    /** Ends the exchange with the container's error page, whose message is the head's reason. */
    void sendError(ResponseHead head);

    /** Answers 500, and throws the failure to the servlet filters and the container if the request is not suspended. */
    void fail(ServletException failure);
}
