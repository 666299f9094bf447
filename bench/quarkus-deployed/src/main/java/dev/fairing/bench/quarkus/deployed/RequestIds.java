package dev.fairing.bench.quarkus.deployed;

import io.quarkus.vertx.http.runtime.filters.Filters;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jboss.logging.MDC;

/** Gives each request an id, as cheaply as Fairing makes one, for the reply and both logs. */
@Singleton
class RequestIds {
    private static final String HEADER = "X-Request-Id";
    /** Before CORS and the login. */
    private static final int PRIORITY = 400;

    void install(@Observes Filters filters) {
        filters.register(
                request -> {
                    String given = request.request().getHeader(HEADER);
                    ThreadLocalRandom random = ThreadLocalRandom.current();
                    String id = given != null ? given : new UUID(random.nextLong(), random.nextLong()).toString();
                    request.response().putHeader(HEADER, id);
                    MDC.put("requestId", id);
                    request.next();
                },
                PRIORITY);
    }
}
