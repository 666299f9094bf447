package dev.fairing.bench.resources;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.atomic.AtomicLong;

/** Blocks its thread, as a call to a database would. */
@Path("/sleep")
public class SleepResource {
    private final AtomicLong counter = new AtomicLong();

    public record Nap(long id, int millis) {}

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public Nap sleep(@QueryParam("millis") int millis) throws InterruptedException {
        long id = counter.incrementAndGet();
        Thread.sleep(millis);
        return new Nap(id, millis);
    }
}
