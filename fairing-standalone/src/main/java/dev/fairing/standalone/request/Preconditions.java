package dev.fairing.standalone.request;

import dev.fairing.core.routing.HeaderLists;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Variant;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@link Request} of one request: conditional headers in the order of RFC 9110 13.2.2, and variants. */
@SuppressWarnings("JavaUtilDate")
final class Preconditions implements Request {
    private final RequestState state;
    private final Set<String> vary = new LinkedHashSet<>();

    Preconditions(RequestState state) {
        this.state = state;
    }

    @Override
    public String getMethod() {
        return state.method();
    }

    @Override
    public @Nullable Variant selectVariant(List<Variant> variants) {
        if (variants == null || variants.isEmpty()) {
            throw new IllegalArgumentException("There must be a variant to select");
        }
        return new Variants(state.headers(), vary).select(variants);
    }

    void addVary(MultivaluedMap<String, Object> responseHeaders) {
        if (!vary.isEmpty()) {
            responseHeaders.add(HttpHeaders.VARY, String.join(",", vary));
        }
    }

    @Override
    public Response.@Nullable ResponseBuilder evaluatePreconditions(EntityTag tag) {
        return evaluate(null, given(tag));
    }

    @Override
    public Response.@Nullable ResponseBuilder evaluatePreconditions(Date lastModified) {
        return evaluate(given(lastModified), null);
    }

    @Override
    public Response.@Nullable ResponseBuilder evaluatePreconditions(Date lastModified, EntityTag tag) {
        return evaluate(given(lastModified), given(tag));
    }

    @Override
    public Response.@Nullable ResponseBuilder evaluatePreconditions() {
        return state.header(HttpHeaders.IF_MATCH) == null ? null : failed();
    }

    private Response.@Nullable ResponseBuilder evaluate(@Nullable Date lastModified, @Nullable EntityTag tag) {
        boolean reading = getMethod().equals(HttpMethod.GET) || getMethod().equals(HttpMethod.HEAD);
        Boolean match = tag == null ? null : lists(HttpHeaders.IF_MATCH, tag, true);
        if (match != null
                ? !match
                : Boolean.TRUE.equals(modifiedSince(HttpHeaders.IF_UNMODIFIED_SINCE, lastModified))) {
            return failed();
        }
        Boolean noneMatch = tag == null ? null : lists(HttpHeaders.IF_NONE_MATCH, tag, false);
        if (noneMatch != null
                ? noneMatch
                : (reading && Boolean.FALSE.equals(modifiedSince(HttpHeaders.IF_MODIFIED_SINCE, lastModified)))) {
            return reading ? Response.notModified().tag(tag) : failed();
        }
        return null;
    }

    /** Null if the header is absent. */
    private @Nullable Boolean lists(String header, EntityTag tag, boolean strongly) {
        RuntimeDelegate.HeaderDelegate<EntityTag> tags =
                RuntimeDelegate.getInstance().createHeaderDelegate(EntityTag.class);
        return state.headers()
                .parse(
                        header,
                        text -> text.trim().equals("*")
                                || HeaderLists.split(text).stream()
                                        .map(tags::fromString)
                                        .anyMatch(sent -> sent.getValue().equals(tag.getValue())
                                                && !(strongly && (sent.isWeak() || tag.isWeak()))));
    }

    /** Null if the header is absent or no date, which the RFC says to ignore. */
    private @Nullable Boolean modifiedSince(String header, @Nullable Date lastModified) {
        String text = state.header(header);
        try {
            if (text == null || lastModified == null) {
                return null;
            }
            return lastModified.getTime() / 1000 > RequestHeaders.date(text).getTime() / 1000;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static Response.ResponseBuilder failed() {
        return Response.status(Response.Status.PRECONDITION_FAILED);
    }

    private static <T> T given(@Nullable T validator) {
        if (validator == null) {
            throw new IllegalArgumentException("A precondition cannot be evaluated against null");
        }
        return validator;
    }
}
