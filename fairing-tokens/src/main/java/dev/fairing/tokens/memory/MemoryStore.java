package dev.fairing.tokens.memory;

import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Store;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Command;
import dev.fairing.tokens.stock.Operation;
import dev.fairing.tokens.stock.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stocks and ids on the heap, up to a number of bytes. When it is full it refuses, and forgets nothing early. */
public final class MemoryStore implements Store {
    /** About what the objects of an id take, beside its texts. */
    private static final int ID_BYTES = 280;
    /** The same for a stock, or for a reservation with the longest name. */
    private static final int ENTRY_BYTES = 400;

    private static final long SWEEP_MILLIS = 5_000;

    private final long maxBytes;
    private final long windowMillis;
    private final LongSupplier clock;
    private final Map<String, MemoryStock> stocks = new HashMap<>();
    /** The oldest first. */
    private final Map<String, Recorded> ids = new LinkedHashMap<>();

    private volatile long bytes;
    private volatile long fullUntil = Long.MIN_VALUE;
    private long nextSweep = Long.MIN_VALUE;
    private long nextIdExpiry = Long.MAX_VALUE;

    private record Recorded(Command request, Verdict verdict, long remaining, long expires) {}

    /** The clock is in milliseconds, and never goes back. */
    public MemoryStore(long maxBytes, Duration window, LongSupplier clock) {
        this.maxBytes = maxBytes;
        this.windowMillis = window.toMillis();
        this.clock = clock;
    }

    @Override
    public void run(Call call) {
        Command request = call.request;
        long now = clock.getAsLong();
        forgetIds(now);
        // The length keeps the key and the id apart.
        String id = request.id().isEmpty() || !request.operation().changes()
                ? null
                : (char) request.key().length() + request.key() + request.id();
        Recorded first = id == null ? null : ids.get(id);
        if (first != null) {
            call.finish(
                    first.request.asksTheSameAs(request)
                            ? first.verdict.result(request, first.remaining, true)
                            : Verdict.ID_REUSED.result(request, Answer.NO_COUNT, false));
            return;
        }
        boolean grows =
                id != null || request.operation() == Operation.REGISTER || request.operation() == Operation.RESERVE;
        if (grows && bytes >= maxBytes && !makeRoom(now) && !frees(request, now)) {
            call.fail(Outcome.OVERLOADED, fullness());
            return;
        }
        Verdict verdict = apply(request, now);
        MemoryStock stock = stocks.get(request.key());
        long remaining = stock == null ? Answer.NO_COUNT : stock.remaining();
        if (id != null) {
            ids.put(id, new Recorded(request, verdict, remaining, now + windowMillis));
            nextIdExpiry = Math.min(nextIdExpiry, now + windowMillis);
            count(weight(request));
        }
        call.finish(verdict.result(request, remaining, false));
    }

    /** A full store must still let its stocks and reservations end, even by a request whose id takes a little room. */
    private boolean frees(Command request, long now) {
        MemoryStock stock = request.operation().frees() ? current(request.key(), now) : null;
        return stock != null && (request.operation() == Operation.DELETE || stock.holds(request.reservation()));
    }

    private Verdict apply(Command request, long now) {
        MemoryStock stock = current(request.key(), now);
        if (stock == null && request.operation() != Operation.REGISTER) {
            return Verdict.UNKNOWN_KEY;
        }
        if (stock == null) {
            stock = new MemoryStock(
                    request.quantity(), request.ttlMillis() == 0 ? Long.MAX_VALUE : now + request.ttlMillis());
            stocks.put(request.key(), stock);
            count(weight(request.key(), stock));
            return Verdict.GRANTED;
        }
        int before = stock.reservations();
        Verdict verdict = stock.apply(request, now);
        countReservations(stock, before);
        if (request.operation() == Operation.DELETE) {
            remove(request.key(), stock);
        }
        return verdict;
    }

    /** The stock of a key, less all that has expired. */
    private @Nullable MemoryStock current(String key, long now) {
        MemoryStock stock = stocks.get(key);
        if (stock == null) {
            return null;
        }
        if (stock.expires <= now) {
            remove(key, stock);
            return null;
        }
        int before = stock.reservations();
        stock.reclaim(now);
        countReservations(stock, before);
        return stock;
    }

    private void remove(String key, MemoryStock stock) {
        stocks.remove(key);
        count(-weight(key, stock));
    }

    private void forgetIds(long now) {
        if (now < nextIdExpiry) {
            return;
        }
        nextIdExpiry = Long.MAX_VALUE;
        for (Iterator<Recorded> oldest = ids.values().iterator(); oldest.hasNext(); ) {
            Recorded recorded = oldest.next();
            if (recorded.expires > now) {
                nextIdExpiry = recorded.expires;
                return;
            }
            oldest.remove();
            count(-weight(recorded.request));
        }
    }

    /** What has expired in stocks that nobody asks for is only looked for when room is needed. */
    private boolean makeRoom(long now) {
        if (now >= nextSweep) {
            nextSweep = now + SWEEP_MILLIS;
            List.copyOf(stocks.keySet()).forEach(key -> current(key, now));
        }
        if (bytes >= maxBytes) {
            fullUntil = now + SWEEP_MILLIS;
        }
        return bytes < maxBytes;
    }

    private void countReservations(MemoryStock stock, int before) {
        if (stock.reservations() != before) {
            count((long) ENTRY_BYTES * (stock.reservations() - before));
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the loop writes.
    private void count(long more) {
        bytes += more;
    }

    private static long weight(Command request) {
        return ID_BYTES
                + 2L
                        * (request.key().length()
                                + request.id().length()
                                + request.reservation().length());
    }

    private static long weight(String key, MemoryStock stock) {
        return ENTRY_BYTES * (1L + stock.reservations()) + 2L * key.length();
    }

    private String fullness() {
        return "Stocks, reservations and ids fill the " + maxBytes
                + " bytes that they may take. Allow more memory, shorten the id window, or use Redis";
    }

    @Override
    public Optional<String> fault() {
        return clock.getAsLong() < fullUntil ? Optional.of(fullness()) : Optional.empty();
    }

    @Override
    public Map<String, LongSupplier> meters() {
        return Map.of("bytes", () -> bytes);
    }
}
