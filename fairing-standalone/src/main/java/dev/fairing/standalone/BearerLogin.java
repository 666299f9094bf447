package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import java.security.Principal;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** Tells whose a bearer token is. It is called for each request that has one, as a request filter would be. */
@FunctionalInterface
public interface BearerLogin {
    /**
     * Returns the token's user, or nothing if the token is not valid, which answers 401.
     *
     * @throws Exception if it cannot be checked, which is mapped as any other failure
     */
    Optional<User> userOf(String token) throws Exception;

    /** Someone who has logged in. Resources find the principal in the {@code SecurityContext}. */
    record User(Principal principal, Set<String> roles) {
        public User {
            requireNonNull(principal, "principal");
            roles = Set.copyOf(roles);
        }

        /** A user whose principal has only a name. */
        public static User of(String name, Collection<String> roles) {
            return new User(new BearerFilter.Named(requireNonNull(name, "name")), Set.copyOf(roles));
        }
    }
}
