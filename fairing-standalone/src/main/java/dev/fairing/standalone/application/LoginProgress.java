package dev.fairing.standalone.application;

import dev.fairing.core.engine.Session;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Remembers which login filters of one request have run before a locator, so that they need not run again. A filter that
 * has asked what the request matched does run again, and so does each after it, as the answer changes on the way.
 */
final class LoginProgress {
    private final List<ContainerRequestFilter> settled = new ArrayList<>();
    private boolean askedForMatch;

    /** Some code has read the matched method, resources or path variables. */
    void matchWasRead() {
        askedForMatch = true;
    }

    /** Stops at a filter that aborts the request. */
    @SuppressWarnings("ReferenceEquality")
    void run(List<ContainerRequestFilter> filters, Session request) throws IOException {
        int next = 0;
        while (next < Math.min(settled.size(), filters.size()) && settled.get(next) == filters.get(next)) {
            next++;
        }
        settled.subList(next, settled.size()).clear();
        askedForMatch = false;
        for (; next < filters.size() && request.abortResponse() == null; next++) {
            filters.get(next).filter(request.requestContext());
            if (!askedForMatch) {
                settled.add(filters.get(next));
            }
        }
    }
}
