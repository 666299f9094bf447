package dev.fairing.core.application;

import org.jspecify.annotations.Nullable;

/**
 * Who enforces {@code @RolesAllowed}. {@code @DenyAll} is enforced in any case.
 *
 * @param challenge the WWW-Authenticate of a 401, if the server knows how users log in
 */
public record RolePolicy(Enforcer enforcer, @Nullable String challenge) {
    public enum Enforcer {
        SERVER,
        APPLICATION,
        /** The server, except on a route with a request filter of the application's, which may be checking them. */
        UNDECIDED
    }
}
