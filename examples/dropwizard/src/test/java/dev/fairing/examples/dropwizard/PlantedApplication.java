package dev.fairing.examples.dropwizard;

import dev.fairing.dropwizard.FairingBundle;
import dev.fairing.dropwizard.OnJersey;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.Map;

/** A service whose own work is most of its CPU, and whose copy on the connector gives another price. */
public final class PlantedApplication extends Application<Configuration> {
    public static void main(String[] args) throws Exception {
        new PlantedApplication().run(args);
    }

    @Override
    public void initialize(Bootstrap<Configuration> bootstrap) {
        if (!Boolean.getBoolean("withoutBundle")) {
            bootstrap.addBundle(new FairingBundle());
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(new Shop());
    }

    @Path("/")
    @Produces("application/json")
    public static final class Shop {
        @GET
        @Path("price")
        public Map<String, Object> price() {
            long work = System.nanoTime();
            for (int i = 0; i < 5_000_000; i++) {
                work = work * 31 + (work >>> 7);
            }
            return Map.of("work", work, "price", "connector".equals(System.getenv("FAIRING_TRIAL")) ? 6 : 5);
        }

        @GET
        @Path("legacy")
        @OnJersey
        public String legacy() {
            return "old";
        }
    }
}
