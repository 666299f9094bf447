package dev.fairing.examples.greeting;

import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.atomic.AtomicLong;

/** The greeting with no constraint and no Optional, as the examples in other languages have it. */
@Path("hello-world")
@Produces(MediaType.APPLICATION_JSON)
public class Greeting {
    private final AtomicLong counter = new AtomicLong();

    @GET
    public Saying sayHello(@QueryParam("name") @DefaultValue("Stranger") String name) {
        return new Saying(counter.incrementAndGet(), text(name));
    }

    public static String text(String name) {
        return "Hello, " + name + "!";
    }
}
