package dev.fairing.dropwizard.jersey;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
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

    /** If not, asking for one is slow. */
    boolean hasServletObjects();

    HttpServletRequest servletRequest();

    HttpServletResponse servletResponse();

    /** Keeps the request open after the call that began it has returned. */
    void suspend();

    /** Ends the exchange with the container's error page, whose message is the head's reason. */
    void sendError(ResponseHead head);
}
