package dev.fairing.examples.scala

import jakarta.ws.rs.{GET, Path, QueryParam}

/** Start-up refuses this resource, since no request would get the default. `Prices` shows `@DefaultValue`. */
@Path("mistaken")
class Mistaken {
  @GET
  def quote(@QueryParam("count") count: Int = 1): String = count.toString
}
