package dev.fairing.tokens.stock;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks of a stock. The API's TokenRequest wraps one.
 *
 * @param ttlMillis 0 for none
 * @param reservation empty for none
 * @param id empty for none
 */
public record Command(Operation operation, String key, long quantity, long ttlMillis, String reservation, String id) {
    /** The largest count that Redis's scripts, and JavaScript, hold exactly. */
    public static final long MAX_COUNT = (1L << 53) - 1;

    public static final int MAX_KEY_BYTES = 512;
    static final int MAX_ID_BYTES = 128;
    private static final long MAX_TTL_MILLIS = Duration.ofDays(3650).toMillis();

    public Command {
        requireNonNull(key, "key");
        requireNonNull(reservation, "reservation");
        requireNonNull(id, "id");
    }

    public Command withId(String newId) {
        return new Command(operation, key, quantity, ttlMillis, reservation, newId);
    }

    /** Whether doing it twice is the same as doing it once. */
    public boolean isRepeatable() {
        return !id.isEmpty() || !operation.changes();
    }

    public boolean asksTheSameAs(Command other) {
        return operation == other.operation
                && quantity == other.quantity
                && ttlMillis == other.ttlMillis
                && reservation.equals(other.reservation);
    }

    /** Why it is invalid, if it is. */
    public @Nullable String problem() {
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
