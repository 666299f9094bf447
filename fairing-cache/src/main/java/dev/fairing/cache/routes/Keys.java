package dev.fairing.cache.routes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.cache.rules.MethodInputs;
import dev.fairing.content.stored.Sha256;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which requests to one route share a reply. */
final class Keys {
    /** These differ between requests for the same reply. The cache itself answers If-None-Match. */
    private static final Set<String> IGNORED = Set.of(
            "b3",
            "connection",
            "if-none-match",
            "keep-alive",
            "sentry-trace",
            "traceparent",
            "tracestate",
            "uber-trace-id",
            "x-amzn-trace-id",
            "x-b3-flags",
            "x-b3-parentspanid",
            "x-b3-sampled",
            "x-b3-spanid",
            "x-b3-traceid",
            "x-cloud-trace-context",
            "x-correlation-id",
            "x-datadog-parent-id",
            "x-datadog-sampling-priority",
            "x-datadog-tags",
            "x-datadog-trace-id",
            "x-request-id",
            "x-request-start");

    /** A parameter in Accept, such as a charset, can become part of the reply's type. A weight cannot. */
    private static final Pattern TYPE_PARAMETER = Pattern.compile(";(?!\\s?q=)");

    private static final int MAX_NAMED = 64;

    private final CachedRoute route;
    private final boolean shared;
    private final MethodInputs inputs;
    private final boolean hasOneType;

    /** The headers that count in any case: those that the method declares, and those that its replies have named in Vary. */
    private volatile Set<String> named;

    Keys(CachedRoute route, boolean shared, MethodInputs inputs, List<MediaType> produces) {
        this.route = route;
        this.shared = shared;
        this.inputs = inputs;
        this.hasOneType = produces.size() == 1 && MediaTypes.isConcrete(produces.get(0));
        this.named = Set.copyOf(inputs.headers());
    }

    /**
     * Makes these headers count from now on. Returns false if there would be too many.
     *
     * @param names in lower case
     */
    boolean varyBy(Set<String> names) {
        return names.stream().allMatch(name -> counts(name, named)) || add(names);
    }

    private synchronized boolean add(Set<String> names) {
        Set<String> all = new HashSet<>(named);
        all.addAll(names);
        if (all.size() > MAX_NAMED) {
            return false;
        }
        named = Set.copyOf(all);
        return true;
    }

    /** It changes whenever the key of some request does. */
    int version() {
        return named.size();
    }

    private boolean counts(String name, Set<String> names) {
        return names.contains(name) || !(shared || IGNORED.contains(name));
    }

    /** A filter can take a tenant from a header and then remove it, or add one. So the request counts both before and after. */
    Key of(ContainerRequestContext request, RequestFacts facts) {
        Set<String> names = named;
        // A request without a header must not find what was stored before that header counted.
        Parts parts = new Parts().add(Integer.toString(names.size()));
        parts.add(facts.sentUri()).add(request.getUriInfo().getRequestUri().toString());
        if (!shared || !names.isEmpty()) {
            addHeaders(parts, names, facts::forEachSentHeader);
            addHeaders(
                    parts,
                    names,
                    action -> request.getHeaders()
                            .forEach((name, values) -> values.forEach(value -> action.accept(name, value))));
        }
        if (shared) {
            String accept = request.getHeaderString(HttpHeaders.ACCEPT);
            parts.add(
                    accept == null
                                    || (hasOneType
                                            && !TYPE_PARAMETER.matcher(accept).find())
                            ? null
                            : accept);
            inputs.cookies().forEach(name -> addCookie(parts, request, name));
        } else {
            Principal user = request.getSecurityContext().getUserPrincipal();
            parts.add(user == null ? null : user.getClass().getName()).add(user == null ? null : user.getName());
            parts.add(textOf(facts.clientCertificate())).add(inputs.seesAddress() ? facts.clientAddress() : null);
        }
        ByteBuffer hash =
                ByteBuffer.wrap(Sha256.create().digest(parts.text.toString().getBytes(UTF_8)));
        return new Key(route, hash.getLong(), hash.getLong(), hash.getLong(), hash.getLong());
    }

    /** The order of different headers does not matter, but that of one header's lines does. */
    private void addHeaders(Parts parts, Set<String> names, Consumer<BiConsumer<String, String>> headers) {
        List<Map.Entry<String, String>> lines = new ArrayList<>();
        headers.accept((name, value) -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (counts(lower, names)) {
                lines.add(Map.entry(lower, String.valueOf(value)));
            }
        });
        lines.sort(Map.Entry.comparingByKey());
        lines.forEach(line -> parts.add(line.getKey()).add(line.getValue()));
        parts.add(null);
    }

    /** The host parses one cookie of a name, but a parameter that is a list gets them all. */
    private static void addCookie(Parts parts, ContainerRequestContext request, String name) {
        Cookie parsed = request.getCookies().get(name);
        parts.add(parsed == null ? null : parsed.getValue());
        for (String line : request.getHeaders().getOrDefault(HttpHeaders.COOKIE, List.of())) {
            Stream.of(line.split(";", -1))
                    .map(String::strip)
                    .filter(pair -> pair.startsWith(name + "="))
                    .forEach(parts::add);
        }
        parts.add(null);
    }

    private static @Nullable String textOf(@Nullable Certificate certificate) {
        try {
            return certificate == null ? null : new String(certificate.getEncoded(), ISO_8859_1);
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException("The client's certificate cannot be read", e);
        }
    }

    /** Each part follows its length, so that no two lists of parts give the same text. */
    private static final class Parts {
        final StringBuilder text = new StringBuilder(512);

        Parts add(@Nullable String part) {
            if (part == null) {
                text.append('-');
            } else {
                text.append(part.length()).append(':').append(part);
            }
            return this;
        }
    }
}
