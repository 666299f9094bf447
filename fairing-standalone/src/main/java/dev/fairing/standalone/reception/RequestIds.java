package dev.fairing.standalone.reception;

import dev.fairing.netty.request.Reception;
import dev.fairing.netty.request.Visit;
import dev.fairing.netty.request.WireExchange;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Gives each request an id: the one that it came with, if that is short and plain, or else a new one. */
public final class RequestIds implements Reception {
    public static final String HEADER = "X-Request-Id";

    private static final int MAX_LENGTH = 128;
    private static final String MARKS = "-_.:=+/";

    @Override
    public void receive(WireExchange exchange, Visit visit) {
        String given = exchange.header(HEADER);
        String id = given != null && isPlain(given) ? given : newId();
        visit.identify(HEADER, id);
        visit.surround(stretch -> LogContext.with("requestId", id, stretch));
    }

    private static boolean isPlain(String id) {
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if (c >= 128 || !(Character.isLetterOrDigit(c) || MARKS.indexOf(c) >= 0)) {
                return false;
            }
        }
        return !id.isEmpty() && id.length() <= MAX_LENGTH;
    }

    /** A random UUID. It is no secret, so it does not come from the secure generator, which may block. */
    private static String newId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }
}
