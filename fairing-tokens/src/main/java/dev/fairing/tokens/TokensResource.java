package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.CONFLICT;
import static dev.fairing.tokens.Outcome.DENIED;
import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.INVALID;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static dev.fairing.tokens.Outcome.SOLD_OUT;
import static dev.fairing.tokens.Outcome.UNKNOWN_KEY;
import static dev.fairing.tokens.Outcome.UNKNOWN_RESERVATION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Operation;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * The operations over HTTP. Arguments are in the query, and the id is the Idempotency-Key header. It asks for no login,
 * so guard it with a filter or keep it on an admin port. A subclass can give it another path.
 */
@Path("tokens")
public class TokensResource {
    /** A container writes the reply on the thread that completes it. Unwrapped, a small pool would be a thread a task. */
    @SuppressWarnings("UnnecessaryMethodReference")
    private static final Executor OFF_THE_LOOP = ForkJoinPool.commonPool()::execute;

    private final Tokens tokens;

    /** Serves these. */
    public TokensResource(Tokens tokens) {
        this.tokens = requireNonNull(tokens, "tokens");
    }

    /** Takes {@code count}, and optionally {@code ttlMillis}. */
    @PUT
    @Path("{key}")
    public CompletionStage<Response> register(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.REGISTER, uri, headers);
    }

    /** Tells what remains. */
    @GET
    @Path("{key}")
    public CompletionStage<Response> query(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.QUERY, uri, headers);
    }

    /** Deletes the stock. */
    @DELETE
    @Path("{key}")
    public CompletionStage<Response> delete(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.DELETE, uri, headers);
    }

    /** Optionally takes {@code quantity}. */
    @POST
    @Path("{key}/reduce")
    public CompletionStage<Response> reduce(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.REDUCE, uri, headers);
    }

    /** Optionally takes {@code quantity}. */
    @POST
    @Path("{key}/release")
    public CompletionStage<Response> release(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.RELEASE, uri, headers);
    }

    /** Optionally takes {@code quantity}. */
    @POST
    @Path("{key}/restock")
    public CompletionStage<Response> restock(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.RESTOCK, uri, headers);
    }

    /** Takes {@code ttlMillis}, and optionally {@code quantity}. */
    @PUT
    @Path("{key}/reservations/{reservation}")
    public CompletionStage<Response> reserve(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.RESERVE, uri, headers);
    }

    /** Takes the reserved tokens for good. */
    @POST
    @Path("{key}/reservations/{reservation}/commit")
    public CompletionStage<Response> commit(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.COMMIT, uri, headers);
    }

    /** Returns the reserved tokens. */
    @DELETE
    @Path("{key}/reservations/{reservation}")
    public CompletionStage<Response> cancel(@Context UriInfo uri, @Context HttpHeaders headers) {
        return send(Operation.CANCEL, uri, headers);
    }

    private CompletionStage<Response> send(Operation operation, UriInfo uri, HttpHeaders headers) {
        MultivaluedMap<String, String> path = uri.getPathParameters();
        String key = path.getFirst("key");
        String reservation = requireNonNullElse(path.getFirst("reservation"), "");
        String id = requireNonNullElse(headers.getHeaderString("Idempotency-Key"), "");
        Map<String, List<String>> query = new HashMap<>(uri.getQueryParameters());
        try {
            long quantity = operation == Operation.REGISTER
                    ? take(query, "count", null, 0)
                    : operation.hasQuantity() ? take(query, "quantity", 1L, 1) : 0;
            long ttl = operation == Operation.RESERVE
                    ? take(query, "ttlMillis", null, 1)
                    : operation == Operation.REGISTER ? take(query, "ttlMillis", 0L, 1) : 0;
            // An argument that was ignored would take the wrong number of tokens.
            if (!query.isEmpty() || headers.getLength() > 0 || headers.getHeaderString("Transfer-Encoding") != null) {
                throw new IllegalArgumentException(
                        query.isEmpty()
                                ? "Give the arguments in the query, and no body"
                                : "This operation does not take " + query.keySet());
            }
            return tokens.send(TokenRequest.of(operation, key, quantity, ttl, reservation, id))
                    .thenApplyAsync(TokensResource::reply, OFF_THE_LOOP);
        } catch (IllegalArgumentException e) {
            TokenRequest refused = TokenRequest.of(operation, key, 0, 0, reservation, id);
            return CompletableFuture.completedFuture(reply(new TokenResult(
                    refused, Answer.failed(refused.command, Outcome.INVALID, String.valueOf(e.getMessage())))));
        }
    }

    private static long take(Map<String, List<String>> query, String name, @Nullable Long absent, long least) {
        List<String> given = query.remove(name);
        if (given == null && absent != null) {
            return absent;
        }
        if (given == null
                || given.size() != 1
                || !given.get(0).matches("\\d{1,18}")
                || Long.parseLong(given.get(0)) < least) {
            throw new IllegalArgumentException("The query needs one " + name + ", a whole number of at least " + least);
        }
        return Long.parseLong(given.get(0));
    }

    private static Response reply(TokenResult result) {
        int status = switch (result.outcome()) {
            case GRANTED -> 200;
            case INVALID -> 400;
            case UNKNOWN_KEY, UNKNOWN_RESERVATION -> 404;
            case SOLD_OUT, CONFLICT -> 409;
            case OVERLOADED -> 429;
            // It is this service's secret that is wrong, and not its caller's.
            case DENIED -> 502;
            case OUTCOME_UNKNOWN -> 504;
        };
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .header(HttpHeaders.RETRY_AFTER, status == 429 ? 1 : null)
                .entity(result.toString().getBytes(UTF_8))
                .build();
    }
}
