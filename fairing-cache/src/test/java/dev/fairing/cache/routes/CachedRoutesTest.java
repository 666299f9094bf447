package dev.fairing.cache.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.cache.Cached;
import dev.fairing.cache.rules.CacheFlags;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What start-up makes of a method's declaration. ReplyCacheContract tests the requests, in each host. */
@SuppressWarnings("unused")
class CachedRoutesTest {
    @Retention(RetentionPolicy.RUNTIME)
    @interface CurrentUser {}

    static class WithUser {
        @Context
        SecurityContext security;

        public void find() {}
    }

    interface Declared {
        @Cached(value = "5s", shared = true)
        void inherited(@QueryParam("q") String query);
    }

    static class Methods implements Declared {
        @Override
        public void inherited(String query) {}

        public void impersonal(@PathParam("id") int id, @Context UriInfo uri, @Context HttpHeaders headers) {}

        public void injected(@CurrentUser String name) {}

        public void optional(@CurrentUser Optional<Principal> user) {}

        public void inBean(@BeanParam WithUser bean) {}

        public void request(@Context ContainerRequestContext request) {}

        @Cached("soon")
        public void misspelt() {}
    }

    private static CachedRoutes.Candidate candidate(Class<?> type, String name, String httpMethod) {
        Method method = Stream.of(type.getDeclaredMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return new CachedRoutes.Candidate(type, method, httpMethod, List.of(), false);
    }

    private static CachedRoutes routes(String flag) {
        return new CachedRoutes(new CacheFlags(flag, null), System::nanoTime);
    }

    private static List<Object> rulesOf(String flag, Class<?> type, String name, String httpMethod) {
        CachedRoutes routes = routes(flag);
        routes.of(candidate(type, name, httpMethod));
        routes.start();
        return routes.figures().stream()
                .map(figures -> figures.asEntry().get("rule"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"injected, String", "optional, Optional", "inBean, SecurityContext", "request, ContainerRequestContext"
    })
    void sharedIsRefusedWhereTheUserMayComeIn(String name, String input) {
        assertThat(rulesOf("Methods#" + name + "=5s", Methods.class, name, "GET"))
                .containsExactly("5s");
        assertThatThrownBy(() -> rulesOf("Methods#" + name + "=5s:shared", Methods.class, name, "GET"))
                .hasMessageContaining("Methods#" + name + ": it is shared, but it or its class takes " + input);
    }

    @Test
    void sharedIsRefusedIfTheClassHasTheUserButNotForOtherContexts() {
        assertThatThrownBy(() -> rulesOf("WithUser#find=5s:shared", WithUser.class, "find", "GET"))
                .hasMessageContaining("takes SecurityContext");
        assertThat(rulesOf("Methods#impersonal=5s:shared", Methods.class, "impersonal", "GET"))
                .containsExactly("5s:shared");
    }

    @Test
    void sharedIsRefusedBehindAProxy() {
        Class<?> proxy = Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Declared.class}, (self, method, arguments) -> null)
                .getClass();
        assertThatThrownBy(() -> rulesOf("", proxy, "inherited", "GET"))
                .hasMessageContaining("Declared#inherited: it is shared, but a proxy stands before it");
        assertThat(rulesOf("Declared#inherited=1s", proxy, "inherited", "GET")).containsExactly("1s");
    }

    @Test
    void theFlagComesBeforeTheAnnotation() {
        assertThat(rulesOf("", Methods.class, "inherited", "GET")).containsExactly("5s:shared");
        assertThat(rulesOf("Methods#inherited=1m", Methods.class, "inherited", "GET"))
                .containsExactly("1m");
        assertThat(rulesOf("Methods#inherited=off", Methods.class, "inherited", "GET"))
                .isEmpty();
    }

    @Test
    void aWrongAnnotationStopsTheStart() {
        assertThatThrownBy(() -> rulesOf("", Methods.class, "inherited", "POST"))
                .hasMessageContaining("it has @Cached, but is no GET method");
        assertThatThrownBy(() -> rulesOf("", Methods.class, "misspelt", "GET"))
                .hasMessageContaining("Methods#misspelt: in its @Cached, 'soon' is not a time");
    }

    @Test
    void aMethodThatIsFoundOnlyAfterTheStartIsNotCached() {
        CachedRoutes routes = routes("");
        routes.start();
        assertThat(routes.of(candidate(Methods.class, "inherited", "GET"))).isNull();
    }
}
