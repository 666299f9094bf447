package dev.fairing.standalone.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.BearerLogin;
import dev.fairing.standalone.Logged;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import jakarta.annotation.Priority;
import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolesTest extends ServerTest {
    @Path("/plain")
    @RolesAllowed("staff")
    public static class Plain {
        @GET
        public String byClass(@Context SecurityContext security) {
            return String.valueOf(security.getUserPrincipal());
        }

        @POST
        public String upload(String body) {
            return body;
        }

        @GET
        @Path("either")
        @RolesAllowed({"admin", "audit"})
        public String either() {
            return "ok";
        }

        @GET
        @Path("user")
        @RolesAllowed("**")
        public String anyUser() {
            return "ok";
        }

        @GET
        @Path("open")
        @PermitAll
        public String open() {
            return "ok";
        }

        @GET
        @Path("shut")
        @DenyAll
        public String shut() {
            return "ok";
        }

        @Path("part")
        public Object part() {
            return new Part();
        }

        @Path("free")
        @PermitAll
        public Part free() {
            return new Part();
        }

        @Path("walled")
        @DenyAll
        public Part walled() {
            throw new AssertionError("It must not be called");
        }
    }

    public static class Part {
        @GET
        public String whole() {
            return "ok";
        }

        @GET
        @Path("admin")
        @RolesAllowed("admin")
        public String admin() {
            return "ok";
        }
    }

    @Path("/api")
    @RolesAllowed("staff")
    public interface Api {
        @GET
        String byInterface();

        @GET
        @Path("method")
        @RolesAllowed("admin")
        String byInterfacesMethod();

        @GET
        @Path("own")
        @PermitAll
        String byImplementation();
    }

    public static class Implementation implements Api {
        @Override
        public String byInterface() {
            return "ok";
        }

        @Override
        public String byInterfacesMethod() {
            return "ok";
        }

        @Override
        @RolesAllowed("audit")
        public String byImplementation() {
            return "ok";
        }
    }

    @RolesAllowed("admin")
    public static class Base {
        @GET
        public String inherited() {
            return "ok";
        }
    }

    @Path("/derived")
    @PermitAll
    public static class Derived extends Base {}

    /** It lets everyone in, so that a check by the server shows. */
    public static class OwnCheck implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {}
    }

    @PreMatching
    public static class EarlyCheck extends OwnCheck {}

    @Priority(Priorities.AUTHENTICATION)
    public static class OwnLogin implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            String role = request.getHeaderString("Role");
            if (role != null) {
                request.setSecurityContext(new SecurityContext() {
                    @Override
                    public Principal getUserPrincipal() {
                        return () -> "own";
                    }

                    @Override
                    public boolean isUserInRole(String asked) {
                        return role.equals(asked);
                    }

                    @Override
                    public boolean isSecure() {
                        return false;
                    }

                    @Override
                    public String getAuthenticationScheme() {
                        return "own";
                    }
                });
            }
        }
    }

    private static Optional<BearerLogin.User> rolesInToken(String token) throws IOException {
        if (token.equals("unreachable")) {
            throw new IOException("The key set is away");
        }
        return token.equals("forged")
                ? Optional.empty()
                : Optional.of(BearerLogin.User.of("ada", List.of(token.split("\\+", -1))));
    }

    private int status(String path, String... headers) {
        return call("GET " + path, null, headers).status();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /plain             | 401 200 403 200
            /plain/either      | 401 403 200 200
            /plain/user        | 401 200 200 200
            /plain/open        | 200 200 200 200
            /plain/shut        | 403 403 403 403
            /plain/part        | 401 200 403 200
            /plain/part/admin  | 401 403 403 200
            /plain/free        | 200 200 200 200
            /plain/free/admin  | 401 403 200 200
            /plain/walled      | 403 403 403 403
            /api               | 401 200 403 200
            /api/method        | 401 403 200 200
            /api/own           | 401 403 403 403
            /derived           | 401 403 200 200
            /old               | 401 200 403 200
            /old/open          | 200 200 200 200
            /old/shut          | 403 403 403 403
            """)
    void eachRouteAdmitsNobodyStaffAdminOrBoth(String path, String statuses) {
        builder.bearerLogin(RolesTest::rolesInToken);
        serve(Plain.class, new Implementation(), new Derived(), new Old(), new OwnCheck());
        assertThat(Stream.of(
                                "X: y",
                                "Authorization: Bearer staff",
                                "authorization: bearer  admin",
                                "Authorization: Bearer staff+admin")
                        .map(header -> "" + status(path, header))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(statuses);
        assertThat(call("HEAD " + path, null).status()).isEqualTo(status(path));
    }

    @Test
    void theLoginNamesTheUserAndTellsABadTokenFromAFailure() {
        builder.bearerLogin(RolesTest::rolesInToken);
        serve(new Plain());
        assertThat(get("/plain", "Authorization: Bearer staff")).isEqualTo("200 ada");
        assertThat(call("GET /plain", null, "Authorization: Basic YTpi").header("WWW-Authenticate"))
                .isEqualTo("Bearer");
        assertThat(call("GET /plain/open", null, "Authorization: Bearer forged").header("WWW-Authenticate"))
                .isEqualTo("Bearer error=\"invalid_token\"");
        assertThat(get("/plain", "Authorization: Bearer unreachable"))
                .startsWith("500")
                .doesNotContain("key set");
    }

    @Test
    void aRefusalComesBeforeTheBodyIsAskedFor() {
        serve(new Plain());
        try (RawClient client = new RawClient(server.port())) {
            assertThat(client.send(
                                    "POST /plain HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n")
                            .readLine())
                    .startsWith("HTTP/1.1 401");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {OwnCheck.class, EarlyCheck.class})
    void noFilterOfTheApplicationsOpensARoute(Class<?> filter) {
        serve(new Plain(), filter);
        assertThat(List.of(status("/plain"), status("/plain/part/admin"), status("/plain/shut"), status("/plain/open")))
                .containsExactly(401, 401, 403, 200);
    }

    @Test
    void norDoesAFilterOnOneRouteOrOnTheAdminPort() {
        builder.adminPort(0).registerOnAdminPort(new Plain()).registerOnAdminPort(new OwnCheck());
        serve(new Plain(), (DynamicFeature) (method, context) -> context.register(new OwnCheck()));
        assertThat(List.of(
                        status("/plain/either"),
                        status("/plain/part"),
                        admin("/plain").status()))
                .containsOnly(401);
    }

    @Test
    void theRouteTableShowsWhatIsLeftToTheApplication() {
        builder.enforceRoles(false);
        try (Logged log = new Logged()) {
            serve(new Plain());
            assertThat(log.text())
                    .containsPattern("Plain#either +for admin or audit \\(left to the application\\)")
                    .containsPattern("Plain#shut +for nobody\n");
        }
    }

    @Path("/old")
    @javax.annotation.security.RolesAllowed("staff")
    public static class Old {
        @GET
        public String byClass() {
            return "ok";
        }

        @GET
        @Path("open")
        @javax.annotation.security.PermitAll
        public String open() {
            return "ok";
        }

        @GET
        @Path("shut")
        @PermitAll
        @javax.annotation.security.DenyAll
        public String shut() {
            return "ok";
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 401, 403", "false, 200, 200"})
    void theBuilderSaysWhoEnforces(boolean byServer, int anonymous, int otherRole) {
        builder.enforceRoles(byServer);
        try (Logged log = new Logged()) {
            serve(new Plain(), new OwnLogin());
            assertThat(log.warnings()).isEmpty();
        }
        assertThat(List.of(
                        status("/plain"),
                        status("/plain", "Role: guest"),
                        status("/plain", "Role: staff"),
                        status("/plain/shut", "Role: staff")))
                .containsExactly(anonymous, otherRole, 200, 403);
    }

    @Test
    void aLoginFilterThatWouldRunTooLateIsPointedOut() {
        try (Logged log = new Logged()) {
            serve(new Plain(), new OwnCheck(), (Feature) context -> context.register(new OwnCheck() {}, 1) != null);
            assertThat(log.warnings())
                    .singleElement()
                    .asString()
                    .contains("filters run: OwnCheck.", "@Priority(Priorities.AUTHENTICATION)", "enforceRoles(false)");
        }
    }
}
