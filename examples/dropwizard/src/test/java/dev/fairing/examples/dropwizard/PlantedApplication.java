package dev.fairing.examples.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.dropwizard.OnJersey;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

/** A service without the bundle, whose own work is most of its CPU, and whose copy on the connector gives another price. */
public final class PlantedApplication extends Application<Configuration> {
    private static final byte[] TEXT =
            IntStream.range(0, 20_000).boxed().toList().toString().getBytes(UTF_8);

    public static void main(String[] args) throws Exception {
        new PlantedApplication().run(args);
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(new Shop());
        Filter login = (request, response, chain) -> ((HttpServletResponse) response).sendError(401);
        environment.servlets().addFilter("login", login).addMappingForUrlPatterns(null, true, "/private");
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

        /** Its time is in native code. */
        @GET
        @Path("packed")
        public int packed() {
            Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
            deflater.setInput(TEXT);
            deflater.finish();
            int size = deflater.deflate(new byte[TEXT.length]);
            deflater.end();
            return size;
        }

        @GET
        @Path("legacy")
        @OnJersey
        public String legacy() {
            return "old";
        }
    }
}
