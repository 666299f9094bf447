/** The reply cache at work. A host starts from {@link dev.fairing.cache.routes.CachedRoutes}. */
package dev.fairing.cache.routes;
