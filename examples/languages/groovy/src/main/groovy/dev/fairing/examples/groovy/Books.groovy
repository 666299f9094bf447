package dev.fairing.examples.groovy

import jakarta.validation.Valid
import jakarta.validation.constraints.NotBlank
import jakarta.validation.constraints.NotNull
import jakarta.ws.rs.GET
import jakarta.ws.rs.POST
import jakarta.ws.rs.Path
import jakarta.ws.rs.Produces
import jakarta.ws.rs.QueryParam
import jakarta.ws.rs.core.MediaType
import java.util.concurrent.CopyOnWriteArrayList

class Book {
    @NotBlank
    String title

    int year
}

@Path('books')
@Produces(MediaType.APPLICATION_JSON)
class Books {
    private final List<Book> shelf = new CopyOnWriteArrayList<>()

    @POST
    Book add(@NotNull @Valid Book book) {
        shelf << book
        book
    }

    @GET
    def titles(@QueryParam('since') int since) {
        [titles: shelf.findAll { it.year >= since }*.title, note: "since $since"]
    }
}
