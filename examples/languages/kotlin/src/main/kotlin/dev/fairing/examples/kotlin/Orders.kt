package dev.fairing.examples.kotlin

import dev.fairing.cache.Cached
import jakarta.validation.Valid
import jakarta.validation.constraints.Min
import jakarta.ws.rs.DELETE
import jakarta.ws.rs.GET
import jakarta.ws.rs.NotFoundException
import jakarta.ws.rs.POST
import jakarta.ws.rs.Path
import jakarta.ws.rs.PathParam
import jakarta.ws.rs.Produces
import jakarta.ws.rs.QueryParam
import jakarta.ws.rs.core.Context
import jakarta.ws.rs.core.MediaType
import jakarta.ws.rs.core.Response
import jakarta.ws.rs.core.UriInfo
import jakarta.ws.rs.sse.Sse
import jakarta.ws.rs.sse.SseEventSink
import java.util.concurrent.ConcurrentSkipListMap
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.delay

data class Order(val item: String, @field:Min(1) val quantity: Int = 1, val note: String? = null)

/** Each `delay` stands for a call to a database, during which the request holds no thread. */
@Path("orders")
@Produces(MediaType.APPLICATION_JSON)
class Orders {
    private val orders = ConcurrentSkipListMap<Int, Order>()
    private val ids = AtomicInteger()

    @Context
    private lateinit var uri: UriInfo

    @GET
    fun search(@QueryParam("item") item: String, @QueryParam("limit") limit: Int?): List<Order> =
        orders.values.filter { it.item == item }.take(limit?.coerceAtLeast(0) ?: Int.MAX_VALUE)

    @GET
    @Path("count")
    @Cached("1m", shared = true)
    suspend fun count(@QueryParam("note") note: String? = null, @QueryParam("item") item: String? = "tea"): Int {
        delay(10)
        return orders.values.count { it.item == item && (note == null || it.note == note) }
    }

    @POST
    suspend fun place(@Valid order: Order): Response {
        delay(10)
        val id = ids.incrementAndGet()
        orders[id] = order
        return Response.created(uri.absolutePathBuilder.path("$id").build()).build()
    }

    /** Only an order that is not at hand has to be waited for. */
    @GET
    @Path("{id}")
    suspend fun find(@PathParam("id") id: Int): Order {
        orders[id]?.let { return it }
        delay(10)
        return orders[id] ?: throw NotFoundException("There is no order $id")
    }

    @DELETE
    @Path("{id}")
    suspend fun cancel(@PathParam("id") id: Int) {
        delay(10)
        orders.remove(id)
    }

    @GET
    @Path("{id}/progress")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    suspend fun progress(@PathParam("id") id: Int, @Context sink: SseEventSink, @Context sse: Sse) {
        sink.use {
            val order = find(id)
            for (step in listOf("packed", "sent")) {
                delay(10)
                sink.send(sse.newEvent(step, order.item))
            }
        }
    }
}
