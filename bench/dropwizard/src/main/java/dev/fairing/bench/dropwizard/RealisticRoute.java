package dev.fairing.bench.dropwizard;

import com.codahale.metrics.annotation.Timed;
import dev.fairing.bench.resources.Setup;
import io.dropwizard.auth.Auth;
import io.dropwizard.auth.AuthDynamicFeature;
import io.dropwizard.auth.AuthValueFactoryProvider;
import io.dropwizard.auth.PrincipalImpl;
import io.dropwizard.auth.basic.BasicCredentialAuthFilter;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.NameBinding;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A route with what real services have: a servlet filter, a login, a timer, a Jakarta REST filter and a validated body. */
@Path("/realistic")
public class RealisticRoute {
    public record Item(
            @NotBlank String name,
            @Min(1) int quantity,
            @Size(max = 100) String note) {}

    public record Stored(long id, String owner, String name) {}

    @NameBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Tagged {}

    /** Bound by name, so that the greeting beside it stays as Dropwizard comes. */
    @Tagged
    public static class Tagger implements ContainerRequestFilter, ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            request.setProperty("tenant", Objects.requireNonNullElse(request.getHeaderString("Tenant"), "default"));
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            response.getHeaders().putSingle("Tenant", request.getProperty("tenant"));
        }
    }

    private final AtomicLong counter = new AtomicLong();

    static void install(Environment environment) {
        Filter hardening = (request, response, chain) -> {
            ((HttpServletResponse) response).setHeader("X-Content-Type-Options", "nosniff");
            chain.doFilter(request, response);
        };
        environment
                .servlets()
                .addFilter("hardening", hardening)
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, "/realistic/*");
        environment
                .jersey()
                .register(new AuthDynamicFeature(new BasicCredentialAuthFilter.Builder<PrincipalImpl>()
                        .setAuthenticator(login -> login.getPassword().equals(Setup.PASSWORD)
                                ? Optional.of(new PrincipalImpl(login.getUsername()))
                                : Optional.empty())
                        .buildAuthFilter()));
        environment.jersey().register(new AuthValueFactoryProvider.Binder<>(PrincipalImpl.class));
        environment.jersey().register(new Tagger());
        environment.jersey().register(new RealisticRoute());
    }

    @POST
    @Timed
    @Tagged
    @Consumes(MediaType.APPLICATION_JSON)
    @Produces(MediaType.APPLICATION_JSON)
    public Stored store(@Auth PrincipalImpl user, @NotNull @Valid Item item) {
        return new Stored(counter.incrementAndGet(), user.getName(), item.name());
    }
}
