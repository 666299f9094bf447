package dev.fairing.core.engine;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** The host's side of one request: what filters see of it, and who hears how it goes. */
public interface Session {
    /** The stages of a request, in the order in which they are reached. */
    enum Stage {
        START,
        MATCHING,
        LOCATOR_MATCHED,
        SUB_RESOURCE_LOCATED,
        MATCHED,
        REQUEST_FILTERED,
        METHOD_STARTED,
        METHOD_FINISHED,
        FAILED,
        MAPPER_FOUND,
        FAILURE_MAPPED,
        RESPONSE_FILTERS_STARTED,
        RESPONSE_FILTERED,
        FINISHED
    }

    /** The HTTP method, as pre-matching filters have left it. */
    String method();

    /** The encoded path below the base URI, as pre-matching filters have left it. Null if it is not below it. */
    @Nullable
    String path();

    /** The lines of a request header as one list, as filters have left them. */
    @Nullable
    String header(String name);

    /** What a relative Location is resolved against. */
    URI baseUri();

    ContainerRequestContext requestContext();

    /** What a request filter has passed to {@link ContainerRequestContext#abortWith}. */
    @Nullable
    Response abortResponse();

    /** What response filters get. Changes to it must reach the reply. */
    default ContainerResponseContext responseContext(Reply reply) {
        return reply;
    }

    /** Runs a stretch of the request, which may be one of several, with whatever the host keeps in thread-locals. */
    void runInScope(Runnable stretch);

    /** Called in scope. What it throws fails the request. */
    default void reached(Stage stage) {}
}
