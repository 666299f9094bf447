package dev.fairing.tokens.redis;

import java.util.Set;

/** Why a script call has no reply, and what that says of the stock. */
record RedisFault(Kind kind, String message) {
    enum Kind {
        /** The script has run none of its requests, and can be sent again at once. Nothing is wrong. */
        DEFERRED,
        /** It has not run, and may succeed soon or elsewhere. */
        NOT_RUN,
        /** It has not run, for want of memory. */
        FULL,
        /** It may have run. */
        LOST,
        /** An error that trying again will not mend. */
        BROKEN
    }

    static final RedisFault DEFERRED = new RedisFault(Kind.DEFERRED, "");

    /** The errors that Redis gives before a script with a shebang begins. */
    private static final Set<String> PASSING = Set.of(
            "READONLY",
            "MOVED",
            "ASK",
            "TRYAGAIN",
            "CLUSTERDOWN",
            "LOADING",
            "BUSY",
            "MASTERDOWN",
            "NOREPLICAS",
            "MISCONF");

    /** From an error reply. */
    static RedisFault of(String error) {
        String code = error.contains("user_script") ? "" : error.split(" ", 2)[0];
        return new RedisFault(
                PASSING.contains(code) ? Kind.NOT_RUN : code.equals("OOM") ? Kind.FULL : Kind.BROKEN,
                "Redis says: " + error.substring(0, Math.min(error.length(), 300)));
    }
}
