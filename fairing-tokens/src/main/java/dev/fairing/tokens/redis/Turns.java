package dev.fairing.tokens.redis;

import java.security.SecureRandom;

/** Makes the {@link ScriptCall.Turn}s of one server. No two calls of any servers get the same. */
final class Turns {
    /** Servers share so many fields of a stock, so that restarts cannot make it grow without end. */
    private static final int FIELDS = 64;

    private final long server = new SecureRandom().nextLong();
    private final String field = "turn:" + Math.floorMod(server, FIELDS);
    private final String prefix = Long.toUnsignedString(server, Character.MAX_RADIX) + "-";
    private long count;

    /** @param leads whether another call may be sent before this one is answered */
    ScriptCall.Turn next(String before, boolean leads) {
        return new ScriptCall.Turn(field, before, leads ? prefix + ++count : "");
    }
}
