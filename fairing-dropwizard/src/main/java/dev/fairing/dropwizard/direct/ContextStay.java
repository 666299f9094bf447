package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.servlet.DirectAccess.Arrival;
import dev.fairing.dropwizard.servlet.DirectAccess.Departure;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a request inside Jetty's servlet context while its first task runs outside it. Jetty hands out servlet objects only
 * during a call of a servlet, and treats them as finished or asynchronous once that returns. So a thread of its own makes
 * that call, and stays in it. This happens about once for each route, whose later requests enter the context first.
 */
final class ContextStay implements Arrival {
    private final Arrival next;
    private final CompletableFuture<@Nullable Void> arrived = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> left = new CompletableFuture<>();

    ContextStay(Arrival next) {
        this.next = next;
    }

    /** Returns once the request has reached the servlet, or Jetty has answered it. */
    void enter(Consumer<Arrival> context) {
        Thread thread = new Thread(
                () -> {
                    try {
                        context.accept(this);
                    } finally {
                        arrived.complete(null);
                    }
                },
                "dw-fairing-context");
        thread.setDaemon(true);
        thread.start();
        arrived.join();
    }

    @Override
    public Departure arrived(HttpServletRequest request, HttpServletResponse response) {
        Departure departure = next.arrived(request, response);
        arrived.complete(null);
        left.join();
        return departure;
    }

    /** Lets the servlet's call return. */
    void leave() {
        left.complete(null);
    }
}
