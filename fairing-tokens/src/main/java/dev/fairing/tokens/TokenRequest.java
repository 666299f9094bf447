package dev.fairing.tokens;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.tokens.calls.Calls;
import dev.fairing.tokens.stock.Command;
import dev.fairing.tokens.stock.Operation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * One operation on one stock. Immutable. An argument out of its range is reported when the request is sent, as {@link
 * Outcome#INVALID}.
 */
public final class TokenRequest {
    final Command command;

    private TokenRequest(Command command) {
        this.command = command;
    }

    private static TokenRequest of(Operation operation, String key, long quantity) {
        return of(operation, key, quantity, 0, "", "");
    }

    static TokenRequest of(
            Operation operation, String key, long quantity, long ttlMillis, String reservation, String id) {
        return new TokenRequest(new Command(operation, key, quantity, ttlMillis, reservation, id));
    }

    /** Makes a stock that never expires. If the key exists, its stock stays as it is. */
    public static TokenRequest register(String key, long count) {
        return of(Operation.REGISTER, key, count);
    }

    /** Makes a stock that is deleted after a time, with its reservations. */
    public static TokenRequest register(String key, long count, Duration ttl) {
        return of(Operation.REGISTER, key, count, millis(ttl), "", "");
    }

    /** Takes one token. */
    public static TokenRequest reduce(String key) {
        return reduce(key, 1);
    }

    /** Takes so many tokens, or none. */
    public static TokenRequest reduce(String key, long quantity) {
        return of(Operation.REDUCE, key, quantity);
    }

    /** Asks how many can be taken. Its id is never recorded. */
    public static TokenRequest query(String key) {
        return of(Operation.QUERY, key, 0);
    }

    /** Gives one token back. */
    public static TokenRequest release(String key) {
        return release(key, 1);
    }

    /** Gives so many back, or none if that is more than were taken. */
    public static TokenRequest release(String key, long quantity) {
        return of(Operation.RELEASE, key, quantity);
    }

    /** Puts more tokens in. */
    public static TokenRequest restock(String key, long quantity) {
        return of(Operation.RESTOCK, key, quantity);
    }

    /** Deletes a stock and its reservations. */
    public static TokenRequest delete(String key) {
        return of(Operation.DELETE, key, 0);
    }

    /** Sets tokens aside under a name of the caller's choice. They return by themselves unless committed in time. */
    public static TokenRequest reserve(String key, String reservation, long quantity, Duration ttl) {
        return of(Operation.RESERVE, key, quantity, millis(ttl), reservation, "");
    }

    /** Takes the tokens of a reservation for good. */
    public static TokenRequest commit(String key, String reservation) {
        return of(Operation.COMMIT, key, 0, 0, reservation, "");
    }

    /** Returns the tokens of a reservation now. */
    public static TokenRequest cancel(String key, String reservation) {
        return of(Operation.CANCEL, key, 0, 0, reservation, "");
    }

    /** A copy that takes effect once, however often it is sent within the server's window. Each key has its own ids. */
    public TokenRequest withId(String requestId) {
        return new TokenRequest(command.withId(requestId));
    }

    /** Empty if it has none. */
    public String id() {
        return command.id();
    }

    /** A time that was asked for must not round to "for ever". */
    private static long millis(Duration ttl) {
        long millis = MILLISECONDS.convert(ttl);
        return millis > 0 ? millis : -1;
    }

    /** Passes this to the requests in flight of a service or a client. */
    CompletableFuture<TokenResult> sendTo(Calls calls) {
        CompletableFuture<TokenResult> result = new CompletableFuture<>();
        calls.send(command, answer -> result.complete(new TokenResult(this, answer)));
        return result;
    }

    /** JSON. */
    @Override
    public String toString() {
        return command.toString();
    }
}
