package dev.fairing.examples.kotlin

import dev.fairing.examples.greeting.Saying
import jakarta.ws.rs.DefaultValue
import jakarta.ws.rs.GET
import jakarta.ws.rs.Path
import jakarta.ws.rs.Produces
import jakarta.ws.rs.QueryParam
import jakarta.ws.rs.core.MediaType
import java.util.concurrent.atomic.AtomicLong

fun text(name: String) = "Hello, $name!"

@Path("hello-world")
@Produces(MediaType.APPLICATION_JSON)
class Greeting {
    private val counter = AtomicLong()

    @GET
    fun sayHello(@QueryParam("name") @DefaultValue("Stranger") name: String) = Saying(counter.incrementAndGet(), text(name))
}
