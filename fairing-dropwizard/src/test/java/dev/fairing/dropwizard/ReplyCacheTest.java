package dev.fairing.dropwizard;

import dev.fairing.cache.ReplyCache;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.rules.CacheFlags;
import dev.fairing.testkit.cache.ReplyCacheContract;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.Filter;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The reply cache on each lane that the engine serves. */
class ReplyCacheTest {
    @TempDir
    static java.nio.file.Path folder;

    /** A service with this cache, which the bundle would make from the system properties. */
    static RunningService service(
            java.nio.file.Path logs, String yaml, String type, CachedRoutes cache, Consumer<Environment> setUp) {
        return new RunningService(Way.STOCK, logs, yaml.replace("$TYPE", type), new Application<Configuration>() {
            @Override
            public void run(Configuration configuration, Environment environment) {
                Installation.serve(configuration, environment, cache);
                setUp.accept(environment);
            }
        });
    }

    abstract static class OnLane extends ReplyCacheContract {
        private final String type;
        private final boolean withFilter;

        OnLane(String type, boolean withFilter) {
            this.type = type;
            this.withFilter = withFilter;
        }

        @Override
        public Server start(String flag, String size, LongSupplier clock, Object... components) {
            CachedRoutes cache = new CachedRoutes(new CacheFlags(flag, size), clock);
            RunningService service = service(folder, RunningService.YAML, type, cache, environment -> {
                Stream.of(components).forEach(environment.jersey()::register);
                if (withFilter) {
                    Filter idle = (request, response, chain) -> chain.doFilter(request, response);
                    environment.servlets().addFilter("idle", idle).addMappingForUrlPatterns(null, true, "/*");
                    environment
                            .getApplicationContext()
                            .getServletHandler()
                            .getFilter("idle")
                            .setAsyncSupported(true);
                }
            });
            return new Server(service.port(), service.adminPort(), service::close);
        }

        @Override
        public void drop(Class<?> resource) {
            ReplyCache.drop(resource);
        }
    }

    @Nested
    class OnTheShortCut extends OnLane {
        OnTheShortCut() {
            super("fairing", false);
        }
    }

    @Nested
    @Tag("thorough")
    class BehindAServletFilter extends OnLane {
        BehindAServletFilter() {
            super("fairing", true);
        }
    }

    @Nested
    @Tag("thorough")
    class OnJettysConnector extends OnLane {
        OnJettysConnector() {
            super("http", false);
        }
    }
}
