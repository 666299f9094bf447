package dev.fairing.standalone.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.engine.Call;
import dev.fairing.standalone.routing.PathMatch;
import dev.fairing.standalone.routing.Percent;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.AbstractMultivaluedMap;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.PathSegment;
import jakarta.ws.rs.core.UriBuilder;
import jakarta.ws.rs.core.UriInfo;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The request's URI. Matching and parameters read its text; a {@link URI} is made only for code that asks for one. */
public final class RequestUri implements UriInfo {
    private final Call call;
    private String basePath;
    private @Nullable String path;
    private @Nullable IllegalArgumentException malformed;
    private @Nullable String query;
    private @Nullable Fields queryFields;
    private @Nullable URI base;
    private @Nullable String origin;

    RequestUri(Call call, String basePath) {
        this.call = call;
        this.basePath = basePath;
        this.query = call.exchange().query();
    }

    /** For a pre-matching filter. */
    void replace(URI newBase, URI request) {
        URI absolute = newBase.resolve(request);
        String newBasePath =
                Percent.normalizePath(URI.create(newBase.toASCIIString()).getRawPath());
        basePath = newBasePath.endsWith("/") ? newBasePath.substring(0, newBasePath.length() - 1) : newBasePath;
        base = URI.create(originOf(newBase) + basePath + "/");
        origin = originOf(absolute);
        URI ascii = URI.create(absolute.toASCIIString());
        path = Percent.normalizePath(ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath());
        query = ascii.getRawQuery();
        queryFields = null;
    }

    private static String originOf(URI uri) {
        return uri.getScheme() + "://" + uri.getRawAuthority();
    }

    /** A malformed path reads as the base, so that filters and mappers can look at the request that it has failed. */
    private String wholePath() {
        if (path == null) {
            try {
                path = Percent.normalizePath(call.exchange().path());
            } catch (IllegalArgumentException e) {
                path = basePath + "/";
                malformed = e;
            }
        }
        return path;
    }

    @Nullable
    String pathToMatch() {
        String below = pathBelowBase();
        if (malformed != null) {
            throw new BadRequestException("The path is malformed: " + malformed.getMessage(), malformed);
        }
        return below;
    }

    private @Nullable String pathBelowBase() {
        String whole = wholePath();
        if (whole.startsWith("/", basePath.length()) && whole.startsWith(basePath)) {
            return whole.substring(basePath.length());
        }
        return whole.equals(basePath) ? "/" : belowRespeltBase(whole);
    }

    /** A client may escape a character of the base path, such as "!", where the application does not, or the reverse. */
    private @Nullable String belowRespeltBase(String whole) {
        String[] wanted = basePath.split("/", -1);
        String[] sent = whole.split("/", wanted.length + 1);
        for (int i = 0; i < wanted.length; i++) {
            if (i == sent.length
                    || !Percent.decode(sent[i], false, ISO_8859_1)
                            .equals(Percent.decode(wanted[i], false, ISO_8859_1))) {
                return null;
            }
        }
        // The base URI must stay a prefix of the request's.
        basePath = String.join("/", Arrays.asList(sent).subList(0, wanted.length));
        base = null;
        return sent.length == wanted.length ? "/" : "/" + sent[wanted.length];
    }

    public Fields query() {
        if (queryFields == null) {
            queryFields = query == null
                    ? Fields.NONE
                    : new Fields(
                            query,
                            '&',
                            UTF_8,
                            "query",
                            RequestState.of(call).settings.limits().maxFields());
        }
        return queryFields;
    }

    /** The values of a template variable, the one matched last first. */
    public List<String> pathValues(String name, boolean decoded) {
        List<String> values = new ArrayList<>(1);
        PathMatch match = RequestState.of(call).pathMatch();
        if (match != null) {
            for (int i = match.names().size() - 1; i >= 0; i--) {
                if (match.names().get(i).equals(name)) {
                    values.add(decoded ? decode(match.value(i)) : match.value(i));
                }
            }
        }
        return values;
    }

    /** The segments over which a template variable reaches. */
    public List<PathSegment> pathSegments(String name, boolean decoded) {
        PathMatch match = RequestState.of(call).pathMatch();
        int variable = match == null ? -1 : match.names().lastIndexOf(name);
        if (match == null || variable < 0) {
            return List.of();
        }
        int first = Math.max(0, match.segmentAt(match.start(variable)));
        return getPathSegments(decoded).subList(first, match.segmentAt(match.end(variable)) + 1);
    }

    /** The matrix parameters of the last segment matched so far. */
    public Fields matrix() {
        PathMatch match = RequestState.of(call).pathMatch();
        int last = match == null ? 0 : Math.max(0, match.segmentAt(match.position()));
        return Segment.parse(getPath(false).split("/", -1)[last], true).matrix();
    }

    @Override
    public String getPath() {
        return getPath(true);
    }

    @Override
    public String getPath(boolean decoded) {
        String relative =
                Objects.requireNonNullElse(pathBelowBase(), wholePath()).substring(1);
        return decoded ? decode(relative) : relative;
    }

    @Override
    public List<PathSegment> getPathSegments() {
        return getPathSegments(true);
    }

    @Override
    public List<PathSegment> getPathSegments(boolean decoded) {
        return Arrays.stream(getPath(false).split("/", -1))
                .<PathSegment>map(text -> Segment.parse(text, decoded))
                .toList();
    }

    @Override
    public URI getRequestUri() {
        return toUri(origin() + wholePath() + (query == null ? "" : "?" + Percent.legalQuery(query)));
    }

    @Override
    public UriBuilder getRequestUriBuilder() {
        return UriBuilder.fromUri(getRequestUri());
    }

    @Override
    public URI getAbsolutePath() {
        return toUri(origin() + wholePath());
    }

    @Override
    public UriBuilder getAbsolutePathBuilder() {
        return UriBuilder.fromUri(getAbsolutePath());
    }

    @Override
    public URI getBaseUri() {
        if (base == null) {
            base = toUri(origin() + basePath + "/");
        }
        return base;
    }

    @Override
    public UriBuilder getBaseUriBuilder() {
        return UriBuilder.fromUri(getBaseUri());
    }

    @Override
    public MultivaluedMap<String, String> getPathParameters() {
        return getPathParameters(true);
    }

    @Override
    public MultivaluedMap<String, String> getPathParameters(boolean decoded) {
        MultivaluedMap<String, String> parameters = new MultivaluedHashMap<>();
        PathMatch match = RequestState.of(call).pathMatch();
        if (match != null) {
            match.names().stream().distinct().forEach(name -> parameters.put(name, pathValues(name, decoded)));
        }
        return readOnly(parameters);
    }

    @Override
    public MultivaluedMap<String, String> getQueryParameters() {
        return getQueryParameters(true);
    }

    @Override
    public MultivaluedMap<String, String> getQueryParameters(boolean decoded) {
        return readOnly(query().toMap(decoded));
    }

    @Override
    public List<String> getMatchedURIs() {
        return getMatchedURIs(true);
    }

    @Override
    public List<String> getMatchedURIs(boolean decoded) {
        PathMatch match = RequestState.of(call).pathMatch();
        if (match == null) {
            return List.of();
        }
        List<String> segments = List.of(getPath(false).split("/", -1));
        Deque<String> uris = new ArrayDeque<>();
        for (int end : Arrays.stream(match.templateEnds()).distinct().toArray()) {
            String uri = String.join("/", segments.subList(0, match.segmentAt(end) + 1));
            uris.addFirst(decoded ? decode(uri) : uri);
        }
        return List.copyOf(uris);
    }

    @Override
    public List<Object> getMatchedResources() {
        return RequestState.of(call).matchedResources();
    }

    @Override
    public URI resolve(URI uri) {
        return getBaseUri().resolve(uri);
    }

    @Override
    public URI relativize(URI uri) {
        return getAbsolutePath().resolve(".").relativize(resolve(uri));
    }

    private String origin() {
        return origin != null
                ? origin
                : call.exchange().scheme() + "://" + call.exchange().authority();
    }

    private static URI toUri(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new BadRequestException("The request's URI is malformed: " + e.getReason(), e);
        }
    }

    /** A template's own expression can cut a path in the middle of an escape. */
    private static String decode(String text) {
        try {
            return Percent.decode(text, false, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new NotFoundException(e);
        }
    }

    static MultivaluedMap<String, String> readOnly(MultivaluedMap<String, String> map) {
        map.replaceAll((name, values) -> Collections.unmodifiableList(values));
        return new AbstractMultivaluedMap<>(Collections.unmodifiableMap(map)) {};
    }
}
