package dev.fairing.cache.routes;

/**
 * One request's question to the cache. A reply that is computed for it is as old as the question.
 *
 * @param time by the cache's clock, just before the method would run
 * @param startNanos see {@link RequestFacts#startNanos}. A filter may have read data since then
 */
record Lookup(Key key, long time, long startNanos) {
    Lookup withKey(Key other) {
        return new Lookup(other, time, startNanos);
    }
}
