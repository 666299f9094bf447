package dev.fairing.standalone;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which web pages of other origins may call the server from a browser. Immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * Cors.from("https://shop.example", "https://*.preview.example").exposeHeaders("Location")
 * }</pre>
 */
public final class Cors {
    private static final Pattern ORIGIN =
            Pattern.compile("[a-z][a-z\\d+.-]*://((\\*\\.)?[a-z\\d_.-]+|\\[[a-f\\d:]+])(:\\d{1,5})?");
    private static final Pattern TOKEN = Pattern.compile("[-!#$%&'+.^_`|~\\w]+");

    final List<String> origins;
    final List<String> methods;
    /** Empty to allow whichever a page asks for. */
    final List<String> headers;

    final List<String> exposed;
    final boolean credentials;
    final Duration maxAge;

    private Cors(
            List<String> origins,
            List<String> methods,
            List<String> headers,
            List<String> exposed,
            boolean credentials,
            Duration maxAge) {
        this.origins = origins;
        this.methods = methods;
        this.headers = headers;
        this.exposed = exposed;
        this.credentials = credentials;
        this.maxAge = maxAge;
    }

    /** Allows these origins: a scheme, a host and perhaps a port. {@code *.} before a host is any subdomain, and {@code *} alone any origin. */
    public static Cors from(String... origins) {
        if (origins.length == 0) {
            throw new IllegalArgumentException("CORS needs at least one origin");
        }
        return new Cors(
                Stream.of(origins).map(Cors::asBrowsersSendIt).toList(),
                List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"),
                List.of(),
                List.of(),
                false,
                Duration.ofHours(1));
    }

    private static String asBrowsersSendIt(String written) {
        String origin = written.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
        if (!origin.equals("*") && !ORIGIN.matcher(origin).matches()) {
            throw new IllegalArgumentException("'" + written
                    + "' is no origin. Write a scheme and a host with no path, as in https://shop.example");
        }
        return origin;
    }

    /** Default: GET, HEAD, POST, PUT, PATCH and DELETE. */
    public Cors allowMethods(String... names) {
        return new Cors(
                origins,
                tokens(names).stream()
                        .map(name -> name.toUpperCase(Locale.ROOT))
                        .toList(),
                headers,
                exposed,
                credentials,
                maxAge);
    }

    /** The request headers that a page may set. Default: any. */
    public Cors allowHeaders(String... names) {
        return new Cors(origins, methods, tokens(names), exposed, credentials, maxAge);
    }

    /** The headers of a reply that a page may read, beyond the few that browsers always show and the request id. */
    public Cors exposeHeaders(String... names) {
        return new Cors(origins, methods, headers, tokens(names), credentials, maxAge);
    }

    /** Lets pages send the user's cookies. A bearer token that a page sets itself does not need this. */
    public Cors allowCredentials() {
        if (origins.contains("*")) {
            throw new IllegalArgumentException(
                    "With credentials, any site could act as the user. Name the origins in place of *");
        }
        return new Cors(origins, methods, headers, exposed, true, maxAge);
    }

    /** How long a browser may remember the answer to a preflight request. Default: an hour. */
    public Cors maxAge(Duration age) {
        if (age.isNegative()) {
            throw new IllegalArgumentException("The maxAge of CORS is " + age + ". It must not be negative");
        }
        return new Cors(origins, methods, headers, exposed, credentials, age);
    }

    private static List<String> tokens(String... names) {
        if (names.length == 0 || !Stream.of(names).allMatch(TOKEN.asMatchPredicate())) {
            throw new IllegalArgumentException(List.of(names)
                    + " must be one or more names of methods or headers, each as an argument of its own");
        }
        return List.of(names);
    }
}
