package dev.fairing.dropwizard.wide;

import io.dropwizard.auth.Auth;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthFilter;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.auth.Authorizer;
import io.dropwizard.auth.basic.BasicCredentialAuthFilter;
import io.dropwizard.auth.basic.BasicCredentials;
import io.dropwizard.auth.chained.ChainedAuthFilter;
import io.dropwizard.auth.oauth.OAuthCredentialAuthFilter;
import io.dropwizard.jersey.setup.JerseyEnvironment;
import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;

/** Basic and bearer authentication in a chain, with roles. */
@Path("/secured")
public class Secured {
    public record User(String getName) implements Principal {}

    static void install(JerseyEnvironment jersey) {
        Authorizer<User> roles = (user, role, request) -> user.getName().equals(role);
        AuthFilter<BasicCredentials, User> basic = new BasicCredentialAuthFilter.Builder<User>()
                .setAuthenticator(login -> Optional.of(new User(login.getUsername()))
                        .filter(user -> login.getPassword().equals("secret")))
                .setAuthorizer(roles)
                .buildAuthFilter();
        AuthFilter<String, User> bearer = new OAuthCredentialAuthFilter.Builder<User>()
                .setAuthenticator(token -> Optional.of(new User("robot")).filter(user -> token.equals("good")))
                .setAuthorizer(roles)
                .setPrefix("Bearer")
                .buildAuthFilter();
        jersey.register(new AuthDynamicFeature(new ChainedAuthFilter<Object, User>(List.of(basic, bearer))));
        jersey.register(new AuthValueFactoryProvider.Binder<>(User.class));
        jersey.register(RolesAllowedDynamicFeature.class);
        jersey.register(new Secured());
    }

    @GET
    @Path("me")
    public String me(@Auth User user, @Context SecurityContext security) {
        return user.getName() + " " + security.getAuthenticationScheme();
    }

    @GET
    @Path("maybe")
    public String maybe(@Auth Optional<User> user) {
        return user.map(User::getName).orElse("nobody");
    }

    @GET
    @Path("admin")
    @RolesAllowed("admin")
    public String admin() {
        return "granted";
    }

    @GET
    @Path("all")
    @PermitAll
    public String all() {
        return "anyone who is known";
    }

    @GET
    @Path("none")
    @DenyAll
    public String none() {
        return "unreachable";
    }
}
