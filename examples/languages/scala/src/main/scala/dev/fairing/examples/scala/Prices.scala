package dev.fairing.examples.scala

import jakarta.ws.rs.core.MediaType
import jakarta.ws.rs.{DefaultValue, GET, POST, Path, PathParam, Produces, QueryParam}
import java.util.concurrent.CompletionStage
import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.Future
import scala.jdk.FutureConverters._

final case class Line(item: String, cents: Int, note: Option[String])

final case class Total(items: Seq[String], cents: Int)

@Path("prices")
@Produces(Array(MediaType.APPLICATION_JSON))
class Prices {
  @GET
  @Path("{item}")
  def quote(@PathParam("item") item: String, @QueryParam("count") @DefaultValue("1") count: Int): Line =
    Line(item, 250 * count, Option.when(count >= 10)("bulk"))

  @POST
  def total(lines: Seq[Line]): CompletionStage[Total] =
    Future(Total(lines.map(_.item), lines.map(_.cents).sum)).asJava
}
