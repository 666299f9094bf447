package dev.fairing.bench.resources;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Takes a nested JSON body with constraints at every level. */
@Path("/orders")
public class OrderResource {
    private final AtomicLong counter = new AtomicLong();

    public record Order(
            @NotBlank String customer,
            @NotNull @Valid Address address,
            @NotEmpty List<@Valid Line> lines,
            @Size(max = 500) String note) {}

    public record Address(
            @NotBlank String street,
            @NotBlank String city,
            @Size(min = 2, max = 2) String country) {}

    public record Line(
            @NotBlank String sku,
            String description,
            @Min(1) int quantity,
            long cents) {}

    public record Receipt(long id, String customer, long cents) {}

    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @Produces(MediaType.APPLICATION_JSON)
    public Receipt place(@NotNull @Valid Order order) {
        long cents = 0;
        for (Line line : order.lines()) {
            cents += line.quantity() * line.cents();
        }
        return new Receipt(counter.incrementAndGet(), order.customer(), cents);
    }
}
