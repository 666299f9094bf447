package dev.fairing.examples.orders;

import jakarta.annotation.security.RolesAllowed;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.net.URI;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@Path("/orders")
@Produces("application/json")
public final class OrdersResource {
    private static final Logger LOG = LoggerFactory.getLogger(OrdersResource.class);

    public record Order(
            @NotBlank @Size(max = 100) String item,
            @Positive int quantity) {}

    private final OrderStore store;

    OrdersResource(OrderStore store) {
        this.store = store;
    }

    @POST
    @RolesAllowed("customer")
    public Response place(@NotNull @Valid Order order, @Context SecurityContext security) {
        long id = store.add(order);
        LOG.info("{} ordered {}", security.getUserPrincipal().getName(), order.item());
        return Response.created(URI.create("orders/" + id)).build();
    }

    @GET
    @Path("{id}")
    @RolesAllowed("staff")
    public Optional<Order> find(@PathParam("id") long id) {
        return store.find(id);
    }
}
