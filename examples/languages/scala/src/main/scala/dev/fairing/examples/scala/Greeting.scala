package dev.fairing.examples.scala

import dev.fairing.examples.greeting.Saying
import jakarta.ws.rs.core.MediaType
import jakarta.ws.rs.{DefaultValue, GET, Path, Produces, QueryParam}
import java.util.concurrent.atomic.AtomicLong

object Greeting {
  def text(name: String): String = s"Hello, $name!"
}

@Path("hello-world")
@Produces(Array(MediaType.APPLICATION_JSON))
class Greeting {
  private val counter = new AtomicLong

  @GET
  def sayHello(@QueryParam("name") @DefaultValue("Stranger") name: String): Saying =
    new Saying(counter.incrementAndGet(), Greeting.text(name))
}
