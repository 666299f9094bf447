package dev.fairing.examples.groovy

import dev.fairing.examples.greeting.Saying
import jakarta.ws.rs.DefaultValue
import jakarta.ws.rs.GET
import jakarta.ws.rs.Path
import jakarta.ws.rs.Produces
import jakarta.ws.rs.QueryParam
import jakarta.ws.rs.core.MediaType
import java.util.concurrent.atomic.AtomicLong

@Path('hello-world')
@Produces(MediaType.APPLICATION_JSON)
class Greeting {
    private final AtomicLong counter = new AtomicLong()

    @GET
    Saying sayHello(@QueryParam('name') @DefaultValue('Stranger') String name) {
        new Saying(counter.incrementAndGet(), text(name))
    }

    static String text(String name) {
        "Hello, $name!"
    }
}
