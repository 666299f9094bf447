package dev.fairing.dropwizard.jersey;

import dev.fairing.core.routing.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.jspecify.annotations.Nullable;

/** How far a request gets without calling any of the user's resources or filters. Making one changes nothing. */
public final class Lookup {
    final String httpMethod;
    final String path;
    final MatchResult whole;
    final List<PathLevel.Hit> hits;
    /** A choice of method, a locator, or null for a 404. */
    final @Nullable Node end;
    /** Null if no method takes the request. */
    MethodSelector.@Nullable Choice choice;

    /** @param path encoded, and empty or starting with a slash */
    Lookup(Node from, String httpMethod, String path) {
        this.httpMethod = httpMethod;
        this.path = path;
        this.whole = new WholePath(Segments.withoutMatrixParameters(path));
        this.hits = new ArrayList<>(2);
        Node node = from;
        String rest = whole.group();
        while (node instanceof PathLevel level) {
            PathLevel.Hit hit = level.find(rest, httpMethod);
            node = null;
            if (hit != null) {
                hits.add(hit);
                rest = hit.rest();
                node = hit.branch().next();
            }
        }
        end = node;
    }

    /** The same way through the paths, with no method chosen yet. */
    Lookup(Lookup walked) {
        this.httpMethod = walked.httpMethod;
        this.path = walked.path;
        this.whole = walked.whole;
        this.hits = walked.hits;
        this.end = walked.end;
    }

    /** The method or locator that was reached, or null if the request will be refused. */
    public @Nullable Destination destination() {
        return end instanceof Locator locator
                ? locator.destination
                : choice == null ? null : choice.method().destination;
    }

    void record(RequestProcessingContext context) {
        for (PathLevel.Hit hit : hits) {
            context.routingContext().pushMatchResult(hit.match());
            hit.branch().recorders().record(context);
        }
    }
}
