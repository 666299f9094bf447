package dev.fairing.cache;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.CachedRoutes;

/** Drops {@linkplain Cached cached} replies when their data has changed in a way that Fairing cannot see. Any thread may call it. */
public final class ReplyCache {
    private ReplyCache() {}

    /**
     * Drops the replies of a resource class and its subclasses in this JVM, including those that are being computed. Call it
     * after the change has been committed. For a class with no cached method it does nothing.
     */
    public static void drop(Class<?> resource) {
        requireNonNull(resource, "resource");
        CachedRoutes.running().forEach(routes -> routes.drop(resource));
    }

    /** Drops every cached reply in this JVM. */
    public static void dropAll() {
        drop(Object.class);
    }
}
