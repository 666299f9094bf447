package dev.fairing.cache.routes;

/** The SHA-256 hash of all that a reply may depend on. It is the same size for every request, and holds no password or token. */
record Key(CachedRoute route, long first, long second, long third, long fourth) {}
