package dev.fairing.standalone;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.netty.request.Reception;
import dev.fairing.netty.request.Visit;
import dev.fairing.netty.request.WireExchange;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers preflight requests before any login is asked for, and adds CORS's headers to every other reply, errors too. */
final class CorsReception implements Reception {
    private static final RouteName PREFLIGHT = new RouteName("OPTIONS", "preflight");
    private static final Pattern SUBDOMAIN = Pattern.compile("[a-z\\d_.-]+");

    private final Cors cors;
    private final boolean anyOrigin;
    private final Set<String> exactOrigins;
    private final List<String> wildOrigins;
    private final String exposed;

    /** @param alsoExposed headers that the server itself adds to replies */
    CorsReception(Cors cors, List<String> alsoExposed) {
        this.cors = cors;
        this.anyOrigin = cors.origins.contains("*");
        this.exactOrigins = Set.copyOf(cors.origins);
        this.wildOrigins =
                cors.origins.stream().filter(origin -> origin.contains("*.")).toList();
        this.exposed = Stream.concat(cors.exposed.stream(), alsoExposed.stream())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    @Override
    public void receive(WireExchange exchange, Visit visit) {
        String origin = exchange.header("Origin");
        String method = origin != null && exchange.method().equals("OPTIONS")
                ? exchange.header("Access-Control-Request-Method")
                : null;
        // A cache must not give a reply that was made without an Origin to a request that has one.
        String allowed = anyOrigin ? "*" : origin != null && allows(origin) ? origin : null;
        if (!anyOrigin) {
            visit.addToReply("Vary", "Origin");
        }
        if (method != null) {
            exchange.route(PREFLIGHT);
            String headers = String.join(", ", exchange.headers("Access-Control-Request-Headers"));
            if (allowed == null || !cors.methods.contains(method) || !allowsHeaders(headers)) {
                visit.answer(ResponseHead.of(403));
                return;
            }
            visit.answer(ResponseHead.of(
                    204,
                    "Access-Control-Allow-Methods",
                    String.join(", ", cors.methods),
                    "Access-Control-Allow-Headers",
                    headers,
                    "Access-Control-Max-Age",
                    Long.toString(cors.maxAge.toSeconds()),
                    "Vary",
                    "Access-Control-Request-Method, Access-Control-Request-Headers"));
        }
        if (allowed != null) {
            visit.addToReply("Access-Control-Allow-Origin", allowed);
            if (cors.credentials) {
                visit.addToReply("Access-Control-Allow-Credentials", "true");
            }
            if (method == null && !exposed.isEmpty()) {
                visit.addToReply("Access-Control-Expose-Headers", exposed);
            }
        }
    }

    private boolean allows(String origin) {
        return exactOrigins.contains(origin) || wildOrigins.stream().anyMatch(wild -> isBelow(origin, wild));
    }

    private static boolean isBelow(String origin, String wild) {
        int star = wild.indexOf('*');
        int end = origin.length() - (wild.length() - star - 1);
        return end > star
                && origin.startsWith(wild.substring(0, star))
                && origin.endsWith(wild.substring(star + 1))
                && SUBDOMAIN.matcher(origin.substring(star, end)).matches();
    }

    private boolean allowsHeaders(String asked) {
        return cors.headers.isEmpty()
                || Stream.of(asked.split(",", -1))
                        .map(String::strip)
                        .allMatch(
                                name -> name.isEmpty() || cors.headers.stream().anyMatch(name::equalsIgnoreCase));
    }
}
