package dev.fairing.bench.resources;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.stream.Collectors;

/** Returns stored JSON as plain bytes, for the server to compress each time. */
@Path("documents")
public class DocumentResource {
    private final Map<Integer, byte[]> documents =
            Documents.SIZES.stream().collect(Collectors.toMap(size -> size, size -> Documents.of(size, 0)));

    @GET
    @Path("{size}")
    @Produces(MediaType.APPLICATION_JSON)
    public byte[] get(@PathParam("size") int size) {
        return requireNonNull(documents.get(size));
    }
}
