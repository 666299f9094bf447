package dev.fairing.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Generates plain resource classes of five templated routes each. */
final class RouteClasses {
    private static final int ROUTES_PER_CLASS = 5;
    /** The class that is called lies in the middle, where a router that searches in order pays its average. */
    private static final int MIDDLE = 5000;

    static final Call CALL =
            Call.get("/shelves" + MIDDLE + "/poetry/books/42", "\"shelf\":\"poetry\",\"item\":\"book 42\"");

    private static final String SOURCE = """
            package routes;

            import jakarta.ws.rs.*;
            import java.util.concurrent.atomic.AtomicLong;

            @Path("/shelvesNUMBER")
            @Produces("application/json")
            public class ShelvesNUMBER {
                private final AtomicLong counter = new AtomicLong();

                public record Found(long id, String shelf, String item) {}

                @GET @Path("{shelf}")
                public Found shelf(@PathParam("shelf") String shelf) {
                    return new Found(counter.incrementAndGet(), shelf, "all");
                }

                @GET @Path("{shelf}/authors/{author}")
                public Found author(@PathParam("shelf") String shelf, @PathParam("author") String author) {
                    return new Found(counter.incrementAndGet(), shelf, "author " + author);
                }

                @GET @Path("{shelf}/books/{book}")
                public Found book(@PathParam("shelf") String shelf, @PathParam("book") long book) {
                    return new Found(counter.incrementAndGet(), shelf, "book " + book);
                }

                @GET @Path("{shelf}/books/{book}/loans")
                public Found loans(@PathParam("shelf") String shelf, @PathParam("book") long book) {
                    return new Found(counter.incrementAndGet(), shelf, "loans of " + book);
                }

                @GET @Path("{shelf}/tags/{tag}")
                public Found tag(@PathParam("shelf") String shelf, @PathParam("tag") String tag) {
                    return new Found(counter.incrementAndGet(), shelf, "tag " + tag);
                }
            }
            """;

    private RouteClasses() {}

    /** Compiles so many routes into the folder, and returns the names of their classes. */
    static List<String> compile(int routes, Path folder) throws IOException {
        if (routes % ROUTES_PER_CLASS != 0) {
            throw new BenchFailure(
                    "Cannot generate " + routes + " routes. Use a multiple of " + ROUTES_PER_CLASS + ".");
        }
        int count = routes / ROUTES_PER_CLASS;
        List<String> names = new ArrayList<>();
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-parameters", "-d", folder.toString()));
        for (int i = 0; i < count; i++) {
            String number = Integer.toString(MIDDLE - count / 2 + i);
            Path file = folder.resolve("Shelves" + number + ".java");
            arguments.add(
                    Files.writeString(file, SOURCE.replace("NUMBER", number)).toString());
            names.add("routes.Shelves" + number);
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new BenchFailure("The generated routes do not compile. The compiler's messages are above.");
        }
        return names;
    }
}
