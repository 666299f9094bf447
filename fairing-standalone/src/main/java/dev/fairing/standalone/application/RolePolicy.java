package dev.fairing.standalone.application;

import org.jspecify.annotations.Nullable;

/**
 * How the server treats the security annotations.
 *
 * @param enforced whether it checks {@code @RolesAllowed}. It enforces {@code @DenyAll} in any case
 * @param challenge the WWW-Authenticate of a 401 if the server logs users in itself, and otherwise null
 */
public record RolePolicy(boolean enforced, @Nullable String challenge) {
    boolean hasOwnLogin() {
        return challenge != null;
    }
}
