package dev.fairing.core.application;

import dev.fairing.core.model.Roles;
import dev.fairing.core.providers.OwnFilter;
import dev.fairing.core.request.RequestState;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.NotAuthorizedException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import org.jspecify.annotations.Nullable;

/** Refuses a request that lacks the roles of its resource method, or of a locator on the way to it. */
final class RoleCheck implements OwnFilter {
    private final Roles own;
    private final boolean checksUsers;
    private final @Nullable String challenge;

    /** @param checksUsers false to enforce only {@code @DenyAll} */
    RoleCheck(Roles own, boolean checksUsers, @Nullable String challenge) {
        this.own = own;
        this.checksUsers = checksUsers;
        this.challenge = challenge;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Roles roles = ((ApplicationSession) RequestState.current()).withLocators(own);
        if (roles.deniesAll()) {
            throw new ForbiddenException();
        }
        SecurityContext user = request.getSecurityContext();
        if (checksUsers && !roles.areHeldBy(user)) {
            throw user.getUserPrincipal() != null
                    ? new ForbiddenException()
                    : new NotAuthorizedException(Response.status(Response.Status.UNAUTHORIZED)
                            .header(HttpHeaders.WWW_AUTHENTICATE, challenge)
                            .build());
        }
    }
}
