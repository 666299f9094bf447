package dev.fairing.standalone.runtime;

import dev.fairing.standalone.message.HeaderMap;
import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.ResponseBuilder;
import jakarta.ws.rs.core.Response.Status;
import jakarta.ws.rs.core.Response.StatusType;
import jakarta.ws.rs.core.Variant;
import java.lang.annotation.Annotation;
import java.net.URI;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a response without copying: {@link #build} hands over the headers, since the API has it reset the builder. */
final class OutboundResponseBuilder extends ResponseBuilder {
    private static final Annotation[] NO_ANNOTATIONS = {};

    private @Nullable StatusType status;
    private @Nullable HeaderMap<Object> headers;
    private @Nullable Object entity;
    private Annotation[] annotations = NO_ANNOTATIONS;

    @Override
    public Response build() {
        StatusType implied = entity == null ? Status.NO_CONTENT : Status.OK;
        Response response = new OutboundResponse(status == null ? implied : status, headers(), entity, annotations);
        status = Status.OK;
        headers = null;
        entity = null;
        annotations = NO_ANNOTATIONS;
        return response;
    }

    @Override
    public ResponseBuilder clone() {
        OutboundResponseBuilder copy = new OutboundResponseBuilder();
        copy.status = status;
        copy.entity = entity;
        copy.annotations = annotations;
        return copy.replaceAll(headers);
    }

    @Override
    public ResponseBuilder status(int code) {
        return status(code, null);
    }

    @Override
    public ResponseBuilder status(int code, @Nullable String reasonPhrase) {
        return status(CustomStatus.of(code, reasonPhrase));
    }

    @Override
    public ResponseBuilder status(@Nullable StatusType status) {
        if (status == null) {
            throw new IllegalArgumentException("The status must not be null");
        }
        CustomStatus.checkCode(status.getStatusCode());
        this.status = status;
        return this;
    }

    @Override
    public ResponseBuilder entity(@Nullable Object entity) {
        return entity(entity, null);
    }

    @Override
    public ResponseBuilder entity(@Nullable Object entity, Annotation @Nullable [] annotations) {
        this.entity = entity;
        this.annotations = annotations == null ? NO_ANNOTATIONS : annotations.clone();
        return this;
    }

    @Override
    public ResponseBuilder allow(String @Nullable ... methods) {
        // A lone null can arrive as the array or as its only element.
        boolean remove = methods == null || Arrays.equals(methods, new String[1]);
        return allow(remove ? null : new LinkedHashSet<>(Arrays.asList(methods)));
    }

    @Override
    public ResponseBuilder allow(@Nullable Set<String> methods) {
        return set(HttpHeaders.ALLOW, methods == null ? null : String.join(",", methods));
    }

    @Override
    public ResponseBuilder cacheControl(@Nullable CacheControl cacheControl) {
        return set(HttpHeaders.CACHE_CONTROL, cacheControl);
    }

    @Override
    public ResponseBuilder encoding(@Nullable String encoding) {
        return set(HttpHeaders.CONTENT_ENCODING, encoding);
    }

    @Override
    public ResponseBuilder header(String name, @Nullable Object value) {
        if (value == null) {
            headers().remove(name);
        } else {
            headers().add(name, value);
        }
        return this;
    }

    @Override
    public ResponseBuilder replaceAll(@Nullable MultivaluedMap<String, Object> replacement) {
        headers = replacement == null ? null : new HeaderMap<>(replacement);
        return this;
    }

    @Override
    public ResponseBuilder language(@Nullable String language) {
        return set(HttpHeaders.CONTENT_LANGUAGE, language);
    }

    @Override
    public ResponseBuilder language(@Nullable Locale language) {
        return set(HttpHeaders.CONTENT_LANGUAGE, language);
    }

    @Override
    public ResponseBuilder type(@Nullable MediaType type) {
        return set(HttpHeaders.CONTENT_TYPE, type);
    }

    @Override
    public ResponseBuilder type(@Nullable String type) {
        return type(type == null ? null : MediaType.valueOf(type));
    }

    @Override
    public ResponseBuilder variant(@Nullable Variant variant) {
        type(variant == null ? null : variant.getMediaType());
        language(variant == null ? null : variant.getLanguage());
        return encoding(variant == null ? null : variant.getEncoding());
    }

    @Override
    public ResponseBuilder contentLocation(@Nullable URI location) {
        return set(HttpHeaders.CONTENT_LOCATION, location);
    }

    @Override
    public ResponseBuilder cookie(NewCookie @Nullable ... cookies) {
        return addEach(HttpHeaders.SET_COOKIE, cookies);
    }

    @Override
    public ResponseBuilder expires(@Nullable Date expires) {
        return set(HttpHeaders.EXPIRES, expires);
    }

    @Override
    public ResponseBuilder lastModified(@Nullable Date lastModified) {
        return set(HttpHeaders.LAST_MODIFIED, lastModified);
    }

    /** A relative location stays so here. The engine resolves it, as only the engine knows the base URI. */
    @Override
    public ResponseBuilder location(@Nullable URI location) {
        return set(HttpHeaders.LOCATION, location);
    }

    @Override
    public ResponseBuilder tag(@Nullable EntityTag tag) {
        return set(HttpHeaders.ETAG, tag);
    }

    @Override
    public ResponseBuilder tag(@Nullable String tag) {
        return tag(tag == null ? null : new EntityTag(tag));
    }

    @Override
    public ResponseBuilder variants(Variant @Nullable ... variants) {
        return variants(variants == null ? null : Arrays.asList(variants));
    }

    @Override
    public ResponseBuilder variants(@Nullable List<Variant> variants) {
        if (variants == null) {
            return header(HttpHeaders.VARY, null);
        }
        StringJoiner vary = new StringJoiner(",");
        if (differ(variants, Variant::getMediaType)) {
            vary.add(HttpHeaders.ACCEPT);
        }
        if (differ(variants, Variant::getLanguage)) {
            vary.add(HttpHeaders.ACCEPT_LANGUAGE);
        }
        if (differ(variants, Variant::getEncoding)) {
            vary.add(HttpHeaders.ACCEPT_ENCODING);
        }
        return vary.length() == 0 ? this : header(HttpHeaders.VARY, vary.toString());
    }

    @Override
    public ResponseBuilder links(Link @Nullable ... links) {
        return addEach(HttpHeaders.LINK, links);
    }

    @Override
    public ResponseBuilder link(URI uri, String rel) {
        return links(Link.fromUri(uri).rel(rel).build());
    }

    @Override
    public ResponseBuilder link(String uri, String rel) {
        return links(Link.fromUri(uri).rel(rel).build());
    }

    private static boolean differ(List<Variant> variants, Function<Variant, ?> property) {
        return variants.stream().map(property).distinct().count() > 1;
    }

    private ResponseBuilder addEach(String name, Object @Nullable [] values) {
        if (values == null) {
            return header(name, null);
        }
        for (Object value : values) {
            header(name, value);
        }
        return this;
    }

    private ResponseBuilder set(String name, @Nullable Object value) {
        if (value == null) {
            return header(name, null);
        }
        headers().putSingle(name, value);
        return this;
    }

    private HeaderMap<Object> headers() {
        if (headers == null) {
            headers = new HeaderMap<>();
        }
        return headers;
    }
}
