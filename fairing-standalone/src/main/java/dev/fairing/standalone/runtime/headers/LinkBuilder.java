package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.UriBuilder;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds links. Parameters print in the order in which they were set. */
public final class LinkBuilder implements Link.Builder {
    private Map<String, String> parameters = new LinkedHashMap<>();
    private UriBuilder target = UriBuilder.newInstance();
    private @Nullable URI base;

    public LinkBuilder() {}

    @Override
    public Link.Builder link(Link link) {
        uri(required(link, "link").getUri());
        parameters = new LinkedHashMap<>(link.getParams());
        return this;
    }

    @Override
    public Link.Builder link(String link) {
        Map<String, String> parsed = new LinkedHashMap<>();
        uri(LinkFormat.read(required(link, "link"), parsed));
        parameters = parsed;
        return this;
    }

    @Override
    public Link.Builder uri(URI uri) {
        target = UriBuilder.fromUri(uri);
        return this;
    }

    @Override
    public Link.Builder uri(String uri) {
        target = UriBuilder.fromUri(uri);
        return this;
    }

    @Override
    public Link.Builder uriBuilder(UriBuilder uriBuilder) {
        target = required(uriBuilder, "URI builder").clone();
        return this;
    }

    @Override
    public Link.Builder baseUri(URI uri) {
        base = uri;
        return this;
    }

    @Override
    public Link.Builder baseUri(String uri) {
        return baseUri(URI.create(required(uri, "base URI")));
    }

    @Override
    public Link.Builder rel(String rel) {
        parameters.merge(Link.REL, required(rel, "relation"), (earlier, later) -> earlier + " " + later);
        return this;
    }

    @Override
    public Link.Builder title(String title) {
        return param(Link.TITLE, title);
    }

    @Override
    public Link.Builder type(String type) {
        return param(Link.TYPE, type);
    }

    @Override
    public Link.Builder param(String name, String value) {
        parameters.put(required(name, "name of a link parameter"), required(value, "value of a link parameter"));
        return this;
    }

    @Override
    public Link build(Object... values) {
        return new WebLink(resolve(target.build(values)), parameters);
    }

    @Override
    public Link buildRelativized(URI uri, Object... values) {
        return new WebLink(
                required(uri, "URI to relativize against").relativize(resolve(target.build(values))), parameters);
    }

    /** {@link URI#resolve} follows RFC 2396, which differs from RFC 3986 where either path is empty. */
    private URI resolve(URI reference) {
        if (base == null || base.isOpaque() || reference.isAbsolute()) {
            return reference;
        }
        if (reference.getRawAuthority() == null && reference.getRawPath().isEmpty()) {
            return UriBuilder.fromUri(base).fragment(null).uri(reference).build();
        }
        boolean bareHost = base.getRawAuthority() != null && base.getRawPath().isEmpty();
        return (bareHost ? base.resolve("/") : base).resolve(reference);
    }

    private static <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " must not be null");
        }
        return value;
    }
}
