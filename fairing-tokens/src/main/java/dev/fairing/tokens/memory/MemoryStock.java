package dev.fairing.tokens.memory;

import dev.fairing.tokens.stock.Command;
import dev.fairing.tokens.stock.Verdict;
import jakarta.ws.rs.DELETE;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** One stock in memory. It follows the same rules as tokens.lua. */
final class MemoryStock {
    private record Hold(String name, long quantity, long expires) {}

    final long expires;
    private final Map<String, Hold> holds = new HashMap<>();
    private final NavigableSet<Hold> byExpiry =
            new TreeSet<>(Comparator.comparingLong(Hold::expires).thenComparing(Hold::name));
    private long total;
    private long remaining;
    private long reserved;

    MemoryStock(long count, long expires) {
        total = count;
        remaining = count;
        this.expires = expires;
    }

    long remaining() {
        return remaining;
    }

    int reservations() {
        return holds.size();
    }

    boolean holds(String reservation) {
        return holds.containsKey(reservation);
    }

    void reclaim(long now) {
        while (!byExpiry.isEmpty() && byExpiry.first().expires <= now) {
            end(byExpiry.first().name, true);
        }
    }

    Verdict apply(Command request, long now) {
        long quantity = request.quantity();
        return switch (request.operation()) {
            case REGISTER -> Verdict.KEY_EXISTS;
            case QUERY, DELETE -> Verdict.GRANTED;
            case REDUCE -> quantity > remaining ? Verdict.SOLD_OUT : add(-quantity, 0);
            case RELEASE -> quantity > total - remaining - reserved ? Verdict.NOT_TAKEN : add(quantity, 0);
            case RESTOCK -> quantity > Command.MAX_COUNT - total ? Verdict.TOO_MANY : add(quantity, quantity);
            case RESERVE -> reserve(new Hold(request.reservation(), quantity, now + request.ttlMillis()));
            case COMMIT -> end(request.reservation(), false);
            case CANCEL -> end(request.reservation(), true);
        };
    }

    private Verdict add(long toRemaining, long toTotal) {
        remaining += toRemaining;
        total += toTotal;
        return Verdict.GRANTED;
    }

    private Verdict reserve(Hold hold) {
        if (holds.containsKey(hold.name)) {
            return Verdict.RESERVATION_EXISTS;
        }
        if (hold.quantity > remaining) {
            return Verdict.SOLD_OUT;
        }
        holds.put(hold.name, hold);
        byExpiry.add(hold);
        reserved += hold.quantity;
        return add(-hold.quantity, 0);
    }

    private Verdict end(String name, boolean returning) {
        Hold hold = holds.remove(name);
        if (hold == null) {
            return Verdict.UNKNOWN_RESERVATION;
        }
        byExpiry.remove(hold);
        reserved -= hold.quantity;
        return add(returning ? hold.quantity : 0, 0);
    }
}
