package dev.fairing.standalone.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.LinkException;
import dev.fairing.standalone.ServerTest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceFeaturesTest extends ServerTest {
    @Path("/")
    public static class Root {
        @GET
        public String get() {
            return "ok";
        }
    }

    public static class Whole implements Feature {
        @Override
        public boolean configure(FeatureContext context) {
            context.register((ContainerResponseFilter)
                    (request, reply) -> reply.getHeaders().add("Whole", "1"));
            return true;
        }
    }

    public static class PerMethod implements DynamicFeature {
        @Override
        public void configure(ResourceInfo info, FeatureContext context) {
            String name = info.getResourceMethod().getName();
            context.register((ContainerResponseFilter)
                    (request, reply) -> reply.getHeaders().add("Method", name));
        }
    }

    @TempDir
    File classPath;

    private void serveWithServices(String feature, Object... components) throws IOException {
        var services = Files.createDirectories(classPath.toPath().resolve("META-INF/services"));
        Files.writeString(services.resolve(Feature.class.getName()), feature);
        Files.writeString(services.resolve(DynamicFeature.class.getName()), PerMethod.class.getName());
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classPath.toURI().toURL()}, before)) {
            Thread.currentThread().setContextClassLoader(loader);
            serve(components);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Test
    void bothKindsOfFeatureAreLoaded() throws IOException {
        serveWithServices(Whole.class.getName(), new Root());
        assertThat(call("GET /", null).headers())
                .containsEntry("Whole", List.of("1"))
                .containsEntry("Method", List.of("get"));
    }

    @Test
    void oneThatIsAlsoRegisteredRunsOnce() throws IOException {
        serveWithServices(Whole.class.getName(), new Root(), new Whole());
        assertThat(call("GET /", null).header("Whole")).isEqualTo("1");
    }

    @Test
    void aPropertyTurnsLoadingOff() throws IOException {
        builder.application(new Application() {
            @Override
            public Map<String, Object> getProperties() {
                return Map.of("jakarta.ws.rs.loadServices", false);
            }
        });
        serveWithServices(Whole.class.getName(), new Root());
        assertThat(call("GET /", null).headers()).doesNotContainKeys("Whole", "Method");
    }

    @Test
    void aBrokenEntryIsNamedAtStartUp() {
        assertThatThrownBy(() -> serveWithServices("no.Such", new Root()))
                .isInstanceOf(LinkException.class)
                .hasMessageContaining("no.Such");
    }
}
