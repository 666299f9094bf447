/** The store that keeps stocks in Redis: one node, the master that Sentinels name, or a cluster. Begin at {@link dev.fairing.tokens.redis.RedisStore}. */
package dev.fairing.tokens.redis;
