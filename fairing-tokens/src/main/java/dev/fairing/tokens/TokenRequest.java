package dev.fairing.tokens;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One operation on one stock. Immutable. An argument out of its range is reported when the request is sent, as {@link
 * Outcome#INVALID}.
 */
public final class TokenRequest {
    /** The largest count that Redis's scripts, and JavaScript, hold exactly. */
    static final long MAX_COUNT = (1L << 53) - 1;

    static final int MAX_KEY_BYTES = 512;
    static final int MAX_ID_BYTES = 128;
    private static final long MAX_TTL_MILLIS = Duration.ofDays(3650).toMillis();

    final Operation operation;
    final String key;
    final long quantity;
    /** 0 for none. */
    final long ttlMillis;
    /** Empty for none, as is the id. */
    final String reservation;

    final String id;

    TokenRequest(Operation operation, String key, long quantity, long ttlMillis, String reservation, String id) {
        this.operation = operation;
        this.key = requireNonNull(key, "key");
        this.quantity = quantity;
        this.ttlMillis = ttlMillis;
        this.reservation = requireNonNull(reservation, "reservation");
        this.id = requireNonNull(id, "id");
    }

    private static TokenRequest of(Operation operation, String key, long quantity) {
        return new TokenRequest(operation, key, quantity, 0, "", "");
    }

    /** Makes a stock that never expires. If the key exists, its stock stays as it is. */
    public static TokenRequest register(String key, long count) {
        return of(Operation.REGISTER, key, count);
    }

    /** Makes a stock that is deleted after a time, with its reservations. */
    public static TokenRequest register(String key, long count, Duration ttl) {
        return new TokenRequest(Operation.REGISTER, key, count, millis(ttl), "", "");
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
        return new TokenRequest(Operation.RESERVE, key, quantity, millis(ttl), reservation, "");
    }

    /** Takes the tokens of a reservation for good. */
    public static TokenRequest commit(String key, String reservation) {
        return new TokenRequest(Operation.COMMIT, key, 0, 0, reservation, "");
    }

    /** Returns the tokens of a reservation now. */
    public static TokenRequest cancel(String key, String reservation) {
        return new TokenRequest(Operation.CANCEL, key, 0, 0, reservation, "");
    }

    /** A copy that takes effect once, however often it is sent within the server's window. Each key has its own ids. */
    public TokenRequest withId(String requestId) {
        return new TokenRequest(operation, key, quantity, ttlMillis, reservation, requestId);
    }

    /** Empty if it has none. */
    public String id() {
        return id;
    }

    /** A time that was asked for must not round to "for ever". */
    private static long millis(Duration ttl) {
        long millis = MILLISECONDS.convert(ttl);
        return millis > 0 ? millis : -1;
    }

    /** Whether doing it twice is the same as doing it once. */
    boolean isRepeatable() {
        return !id.isEmpty() || !operation.changes();
    }

    boolean asksTheSameAs(TokenRequest other) {
        return operation == other.operation
                && quantity == other.quantity
                && ttlMillis == other.ttlMillis
                && reservation.equals(other.reservation);
    }

    /** Why it is invalid, if it is. */
    @Nullable
    String problem() {
        long least = operation == Operation.REGISTER ? 0 : 1;
        if (key.isEmpty() || !fits(key, MAX_KEY_BYTES)) {
            return "The key must be 1 to " + MAX_KEY_BYTES + " bytes of UTF-8";
        } else if (!fits(id, MAX_ID_BYTES)) {
            return "The id must be at most " + MAX_ID_BYTES + " bytes of UTF-8";
        } else if (operation.hasQuantity() && (quantity < least || quantity > MAX_COUNT)) {
            return (least == 0 ? "The count is " : "The quantity is ") + quantity + ". It must be from " + least
                    + " to " + MAX_COUNT;
        } else if (ttlMillis < (operation == Operation.RESERVE ? 1 : 0) || ttlMillis > MAX_TTL_MILLIS) {
            return "The time to live must be from 1 ms to 3,650 days";
        } else if (operation.hasReservation() && (reservation.isEmpty() || !fits(reservation, MAX_ID_BYTES))) {
            return "The reservation's name must be 1 to " + MAX_ID_BYTES + " bytes of UTF-8";
        }
        return null;
    }

    /** Half a surrogate pair would be encoded as "?", and so stand for another text. */
    private static boolean fits(String text, int maxBytes) {
        if (text.length() > maxBytes) {
            return false;
        }
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                return false;
            }
            bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
            i += Character.charCount(c);
        }
        return bytes <= maxBytes;
    }

    /** JSON. */
    @Override
    public String toString() {
        return Json.request(new StringBuilder("{"), this).append('}').toString();
    }
}
