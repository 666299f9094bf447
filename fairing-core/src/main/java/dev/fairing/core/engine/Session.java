package dev.fairing.core.engine;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** The host's side of one request: where it leads, what filters see of it, and what its results and failures mean. */
public interface Session {
    /** The stages of a request, in the order in which they are reached. One that fails skips some. */
    enum Stage {
        START,
        MATCHING,
        MATCHED,
        REQUEST_FILTERED,
        METHOD_STARTED,
        METHOD_FINISHED,
        FAILED,
        RESPONSE_FILTERS_STARTED,
        RESPONSE_FILTERED,
        FINISHED
    }

    /** The route, if it can be told without calling a filter or locator. It may run on an event loop. */
    @Nullable
    Route peek();

    /** Finds the route, calling locators on the way, and gives the call its resource. Throws if there is none. */
    Route match() throws Throwable;

    ContainerRequestContext requestContext();

    /** What a request filter has passed to {@link ContainerRequestContext#abortWith}. */
    @Nullable
    Response abortResponse();

    /** The reply of a filter that has aborted the request. */
    Reply replyWith(Response response);

    /** The reply for what the resource method has returned or resumed with. */
    Reply replyTo(@Nullable Object result);

    /** The reply of the failure's mapper, or null if it has none. It is asked once for a request (Jakarta REST 4.4). */
    @Nullable
    Reply replyToFailure(Throwable failure);

    /** Ends the exchange with a 500, as a failure has no mapper or its reply has failed too. It throws nothing. */
    void giveUp(Throwable failure);

    /** Asked once, when the reply is left for later. */
    Suspension suspend();

    /** The application has answered a suspended request too late, such as after its timeout. Any thread may call it. */
    void answeredLate();

    /** Runs a stretch of the request, which may be one of several, with whatever the host keeps in thread-locals. */
    void runInScope(Runnable stretch);

    /** Called in scope. What it throws fails the request. */
    void reached(Stage stage);
}
