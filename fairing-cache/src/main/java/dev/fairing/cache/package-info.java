/** The reply cache: {@link dev.fairing.cache.Cached} turns it on for a method, and {@link dev.fairing.cache.ReplyCache} drops what it holds. */
package dev.fairing.cache;
