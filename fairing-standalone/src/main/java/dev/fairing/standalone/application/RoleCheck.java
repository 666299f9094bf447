package dev.fairing.standalone.application;

import dev.fairing.standalone.model.Roles;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.NotAuthorizedException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.util.List;

/**
 * Runs the login filters, and then refuses a request that lacks the roles of its resource method or of a locator on the
 * way to it. A login filter is any request filter whose priority is at most {@link Priorities#AUTHORIZATION}.
 */
final class RoleCheck implements ContainerRequestFilter {
    private final List<ContainerRequestFilter> loginFilters;
    private final Roles own;
    private final RolePolicy policy;

    RoleCheck(List<ContainerRequestFilter> loginFilters, Roles own, RolePolicy policy) {
        this.loginFilters = loginFilters;
        this.own = own;
        this.policy = policy;
    }

    @Override
    public void filter(ContainerRequestContext request) throws IOException {
        ApplicationSession session = (ApplicationSession) RequestState.current();
        session.logIn(loginFilters);
        if (session.abortResponse() != null) {
            return;
        }
        Roles roles = session.withLocators(own);
        if (roles.deniesAll()) {
            throw new ForbiddenException();
        }
        SecurityContext user = request.getSecurityContext();
        if (policy.enforced() && !roles.areHeldBy(user)) {
            throw user.getUserPrincipal() != null
                    ? new ForbiddenException()
                    : new NotAuthorizedException(Response.status(Response.Status.UNAUTHORIZED)
                            .header(HttpHeaders.WWW_AUTHENTICATE, policy.challenge())
                            .build());
        }
        session.admit();
    }
}
