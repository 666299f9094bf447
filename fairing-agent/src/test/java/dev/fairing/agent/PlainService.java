package dev.fairing.agent;

import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.ConfiguredBundle;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.testing.DropwizardTestSupport;
import jakarta.validation.constraints.Max;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** A service that has never heard of Fairing, unless it is told to load the bundle. */
public final class PlainService extends Application<Configuration> {
    public static void main(String[] args) throws Exception {
        new PlainService().run(args);
    }

    /** Starts the service as its own tests would. */
    public static final class UnderTest {
        private UnderTest() {}

        public static void main(String[] args) throws Exception {
            new DropwizardTestSupport<>(PlainService.class, args[1]).before();
        }
    }

    /** Starts the service in a class loader of its own, as some launchers do. */
    public static final class Launcher {
        private Launcher() {}

        public static void main(String[] args) throws Exception {
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getProperty("launched").split(File.pathSeparator, -1)) {
                urls.add(new File(entry).toURI().toURL());
            }
            ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new)) {
                @Override
                public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return name.startsWith("dev.fairing.agent.PlainService") && findLoadedClass(name) == null
                            ? findClass(name)
                            : super.loadClass(name);
                }
            };
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass("dev.fairing.agent.PlainService")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) args);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public void initialize(Bootstrap<Configuration> bootstrap) {
        try {
            if (Boolean.getBoolean("bundle")) {
                bootstrap.addBundle(
                        (ConfiguredBundle<Configuration>) Class.forName("dev.fairing.dropwizard.FairingBundle")
                                .asSubclass(ConfiguredBundle.class)
                                .getConstructor()
                                .newInstance());
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The bundle is missing", e);
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(new Words());
    }

    @Path("/words")
    public static final class Words {
        @GET
        public String get(@QueryParam("n") @Max(10_000) int count) {
            return "word ".repeat(count);
        }
    }
}
