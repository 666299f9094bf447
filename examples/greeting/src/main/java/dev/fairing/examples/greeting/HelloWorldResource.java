package dev.fairing.examples.greeting;

import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Greets the caller by name. It is plain Jakarta REST, and runs unchanged on any implementation. */
@Path("/hello-world")
@Produces(MediaType.APPLICATION_JSON)
public class HelloWorldResource {
    private final String template;
    private final String defaultName;
    private final AtomicLong counter = new AtomicLong();

    /** The template has one {@code %s} for the name, as in {@code "Hello, %s!"}. */
    public HelloWorldResource(String template, String defaultName) {
        this.template = template;
        this.defaultName = defaultName;
    }

    @GET
    public Saying sayHello(@QueryParam("name") Optional<@Size(max = 5) String> name) {
        return new Saying(counter.incrementAndGet(), template.formatted(name.orElse(defaultName)));
    }
}
