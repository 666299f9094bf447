package dev.fairing.standalone.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.BearerLogin;
import dev.fairing.standalone.ServerTest;
import jakarta.annotation.Priority;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No code of a guarded resource runs for a request that lacks the roles: not a locator, and not a constructor. */
class LocatorRolesTest extends ServerTest {
    private static final List<String> RAN = new CopyOnWriteArrayList<>();

    @Path("/accounts")
    @RolesAllowed("staff")
    public static class Accounts {
        @Path("{id}")
        public Account find(@PathParam("id") String id, @Context SecurityContext user) {
            RAN.add("locator for " + user.getUserPrincipal().getName());
            if (!id.equals("1")) {
                throw new NotFoundException(
                        Response.status(404).entity("secret").build());
            }
            return new Account();
        }
    }

    public static class Account {
        @GET
        public String read() {
            return "ok";
        }

        @Path("inner")
        @RolesAllowed("admin")
        public Account inner() {
            RAN.add("inner");
            return this;
        }
    }

    @Path("/made/{id}")
    @RolesAllowed("staff")
    public static class Made {
        public Made(@PathParam("id") String id) {
            RAN.add("constructor");
            if (!id.equals("1")) {
                throw new NotFoundException();
            }
        }

        @GET
        public String read() {
            return "ok";
        }

        @Path("sub")
        public Account sub() {
            return new Account();
        }
    }

    @Path("/open")
    public static class Open {
        @Path("sub")
        public Account sub(@Context SecurityContext user) {
            RAN.add("open locator for " + user.getUserPrincipal());
            return new Account();
        }
    }

    @Priority(Priorities.AUTHENTICATION)
    public static class CountedLogin extends RolesTest.OwnLogin {
        @Override
        public void filter(ContainerRequestContext request) {
            RAN.add("login");
            if (request.getHeaderString("Abort") != null) {
                request.abortWith(Response.status(418).build());
            }
            super.filter(request);
        }
    }

    @Priority(Priorities.AUTHORIZATION)
    public static class MethodReader implements ContainerRequestFilter {
        @Context
        ResourceInfo matched;

        @Override
        public void filter(ContainerRequestContext request) {
            RAN.add("filter at " + matched.getResourceMethod().getName());
        }
    }

    /** The status, and what has run. */
    private String trace(String request, String... headers) {
        RAN.clear();
        return call(request, null, headers).status() + " " + RAN;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /accounts/1",
                "GET /accounts/2",
                "PUT /accounts/1",
                "OPTIONS /accounts/1",
                "GET /accounts/1/absent",
                "GET /made/1",
                "GET /made/2",
                "GET /made/2/sub"
            })
    void aRefusalIsTheSameWhateverExists(String request) {
        serve(new Accounts(), Made.class, new CountedLogin());
        assertThat(trace(request)).isEqualTo("401 [login]");
        assertThat(trace(request, "Role: guest")).isEqualTo("403 [login]");
        assertThat(trace(request, "Role: staff", "Abort: yes")).isEqualTo("418 [login]");
    }

    @Test
    void aLoginFilterRunsOnceAndEachLocatorHasItsOwnRoles() {
        serve(new Accounts(), Made.class, new CountedLogin());
        assertThat(trace("GET /accounts/1", "Role: staff")).isEqualTo("200 [login, locator for own]");
        assertThat(trace("GET /accounts/2", "Role: staff")).isEqualTo("404 [login, locator for own]");
        assertThat(trace("GET /accounts/1/inner", "Role: staff")).isEqualTo("403 [login, locator for own]");
        assertThat(trace("GET /made/1", "Role: staff")).isEqualTo("200 [login, constructor]");
        assertThat(trace("GET /made/2/sub", "Role: staff")).isEqualTo("404 [login, constructor]");
    }

    @Test
    void aFilterThatAsksWhatMatchedAlsoSeesTheFinalMethod() {
        serve(new Accounts(), new CountedLogin(), new MethodReader());
        assertThat(trace("GET /accounts/1", "Role: staff"))
                .isEqualTo("200 [login, filter at find, locator for own, filter at read]");
    }

    @Test
    void aDynamicFeatureCanBindTheLoginToALocatorsRoles() {
        serve(new Accounts(), (DynamicFeature) (method, context) -> {
            if (method.getResourceClass().isAnnotationPresent(RolesAllowed.class)) {
                context.register(new CountedLogin());
            }
        });
        assertThat(trace("GET /accounts/1", "Role: staff")).isEqualTo("200 [login, locator for own]");
    }

    @Test
    void withTheServersLoginEveryLocatorSeesTheUser() {
        builder.bearerLogin(token -> {
            RAN.add("login");
            return Optional.of(BearerLogin.User.of("ada", List.of("staff", "admin")));
        });
        serve(new Accounts(), new Open());
        assertThat(trace("GET /open/sub", "Authorization: Bearer t")).isEqualTo("200 [login, open locator for ada]");
        assertThat(trace("GET /accounts/1/inner", "Authorization: Bearer t"))
                .isEqualTo("200 [login, locator for ada, inner]");
    }

    @Test
    void aLocatorWithoutRolesStillRunsBeforeTheApplicationsFilters() {
        serve(new Open(), new CountedLogin());
        assertThat(trace("GET /open/sub", "Role: staff")).isEqualTo("200 [open locator for null, login]");
    }
}
