package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import dev.fairing.standalone.request.RequestState;
import jakarta.annotation.Priority;
import jakarta.ws.rs.NotAuthorizedException;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Makes the user of a request's bearer token that of its security context (RFC 6750). */
@Priority(Priorities.AUTHENTICATION)
final class BearerFilter implements ContainerRequestFilter {
    static final String SCHEME = "Bearer";

    record Named(String getName) implements Principal {
        @Override
        public String toString() {
            return getName;
        }
    }

    private record LoggedIn(BearerLogin.User user, boolean isSecure) implements SecurityContext {
        @Override
        public Principal getUserPrincipal() {
            return user.principal();
        }

        @Override
        public boolean isUserInRole(@Nullable String role) {
            return role != null && user.roles().contains(role);
        }

        @Override
        public String getAuthenticationScheme() {
            return SCHEME;
        }
    }

    private final BearerLogin login;

    BearerFilter(BearerLogin login) {
        this.login = login;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        String header = RequestState.current().header(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, SCHEME + " ", 0, SCHEME.length() + 1)) {
            return;
        }
        BearerLogin.User user = userOf(header.substring(SCHEME.length() + 1).strip())
                .orElseThrow(() -> new NotAuthorizedException(SCHEME + " error=\"invalid_token\""));
        request.setSecurityContext(
                new LoggedIn(user, request.getSecurityContext().isSecure()));
    }

    private Optional<BearerLogin.User> userOf(String token) {
        try {
            return requireNonNull(login.userOf(token), "The bearer login returned null");
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            // The engine takes the cause out again before it looks for a mapper.
            throw new CompletionException(e);
        }
    }
}
