package dev.fairing.standalone.runtime.uri;

import jakarta.ws.rs.core.UriBuilder;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds URIs from templates. Text is encoded as it is added, and a variable's value when it is put in. */
public final class TemplateUriBuilder extends UriBuilder {
    private UriParts parts = new UriParts();

    public TemplateUriBuilder() {}

    @Override
    public UriBuilder clone() {
        TemplateUriBuilder copy = new TemplateUriBuilder();
        copy.parts = parts.copy();
        return copy;
    }

    @Override
    public UriBuilder uri(URI uri) {
        parts.overlay(UriParts.split(Arguments.required(uri, "URI").toString()));
        return this;
    }

    @Override
    public UriBuilder uri(String template) {
        parts.overlay(
                UriParts.split(Arguments.required(template, "URI template")).encoded());
        return this;
    }

    @Override
    public UriBuilder scheme(@Nullable String scheme) {
        parts.scheme = scheme == null ? null : UriParts.checkScheme(scheme);
        return this;
    }

    @Override
    public UriBuilder schemeSpecificPart(String ssp) {
        UriParts next = UriParts.splitSchemeSpecific(Arguments.required(ssp, "scheme-specific part"))
                .encoded();
        next.scheme = parts.scheme;
        next.query = next.query == null ? parts.query : next.query;
        next.fragment = parts.fragment;
        parts = next;
        return this;
    }

    @Override
    public UriBuilder userInfo(@Nullable String userInfo) {
        parts.userInfo = userInfo == null ? null : Component.USER_INFO.encodeTemplate(userInfo);
        return this;
    }

    @Override
    public UriBuilder host(@Nullable String host) {
        if (host != null && host.isEmpty()) {
            throw new IllegalArgumentException("The host must not be empty; pass null to unset it");
        }
        parts.host = host == null ? null : UriParts.encodeHost(host);
        return this;
    }

    @Override
    public UriBuilder port(int port) {
        if (port < -1) {
            throw new IllegalArgumentException("Invalid port " + port + "; pass -1 to unset it");
        }
        parts.port = port == -1 ? null : Integer.toString(port);
        return this;
    }

    @Override
    public UriBuilder replacePath(@Nullable String path) {
        parts.path = path == null ? "" : Component.PATH.encodeTemplate(path);
        return this;
    }

    @Override
    public UriBuilder path(String path) {
        String added = Component.PATH.encodeTemplate(Arguments.required(path, "path"));
        if (added.startsWith("/")) {
            parts.path += parts.path.endsWith("/") ? added.substring(1) : added;
        } else if (!added.isEmpty()) {
            appendSegment(added);
        }
        return this;
    }

    @Override
    @SuppressWarnings("rawtypes") // The API's signature is raw.
    public UriBuilder path(Class resource) {
        return path(ResourcePaths.of(resource));
    }

    @Override
    @SuppressWarnings("rawtypes") // The API's signature is raw.
    public UriBuilder path(Class resource, String method) {
        return path(ResourcePaths.of(resource, method));
    }

    @Override
    public UriBuilder path(Method method) {
        return path(ResourcePaths.of(method));
    }

    @Override
    public UriBuilder segment(String... segments) {
        for (String segment : Arguments.noNulls(segments, "segments")) {
            appendSegment(Component.SEGMENT.encodeTemplate(segment));
        }
        return this;
    }

    @Override
    public UriBuilder replaceMatrix(@Nullable String matrix) {
        String encoded = matrix == null ? "" : Component.MATRIX.encodeTemplate(matrix);
        return editMatrix(old -> encoded.startsWith(";") ? encoded.substring(1) : encoded);
    }

    @Override
    public UriBuilder matrixParam(String name, Object... values) {
        return editMatrix(old -> Parameters.MATRIX.add(old, name, values));
    }

    @Override
    public UriBuilder replaceMatrixParam(String name, Object @Nullable ... values) {
        return editMatrix(old -> Parameters.MATRIX.replace(old, name, values));
    }

    @Override
    public UriBuilder replaceQuery(@Nullable String query) {
        return editQuery(old -> query == null ? "" : Component.QUERY.encodeTemplate(query));
    }

    @Override
    public UriBuilder queryParam(String name, Object... values) {
        return editQuery(old -> Parameters.QUERY.add(old, name, values));
    }

    @Override
    public UriBuilder replaceQueryParam(String name, Object @Nullable ... values) {
        return editQuery(old -> Parameters.QUERY.replace(old, name, values));
    }

    @Override
    public UriBuilder fragment(@Nullable String fragment) {
        parts.fragment = fragment == null ? null : Component.FRAGMENT.encodeTemplate(fragment);
        return this;
    }

    @Override
    public UriBuilder resolveTemplate(String name, Object value) {
        return resolveTemplate(name, value, true);
    }

    @Override
    public UriBuilder resolveTemplate(String name, Object value, boolean encodeSlashInPath) {
        return resolveTemplates(Collections.singletonMap(name, value), encodeSlashInPath);
    }

    @Override
    public UriBuilder resolveTemplateFromEncoded(String name, Object value) {
        return resolveTemplatesFromEncoded(Collections.singletonMap(name, value));
    }

    @Override
    public UriBuilder resolveTemplates(Map<String, Object> values) {
        return resolveTemplates(values, true);
    }

    @Override
    public UriBuilder resolveTemplates(Map<String, Object> values, boolean encodeSlashInPath) {
        parts = new Substitution(Variables.some(values), false, encodeSlashInPath).applyTo(parts);
        return this;
    }

    @Override
    public UriBuilder resolveTemplatesFromEncoded(Map<String, Object> values) {
        parts = new Substitution(Variables.some(values), true, false).applyTo(parts);
        return this;
    }

    @Override
    public URI buildFromMap(Map<String, ?> values) {
        return buildFromMap(values, true);
    }

    @Override
    public URI buildFromMap(Map<String, ?> values, boolean encodeSlashInPath) {
        return new Substitution(Variables.byName(values), false, encodeSlashInPath)
                .applyTo(parts)
                .toUri();
    }

    @Override
    public URI buildFromEncodedMap(Map<String, ?> values) {
        return new Substitution(Variables.byName(values), true, false)
                .applyTo(parts)
                .toUri();
    }

    @Override
    public URI build(Object... values) {
        return build(values, true);
    }

    @Override
    public URI build(Object[] values, boolean encodeSlashInPath) {
        return new Substitution(Variables.inOrder(values), false, encodeSlashInPath)
                .applyTo(parts)
                .toUri();
    }

    @Override
    public URI buildFromEncoded(Object... values) {
        return new Substitution(Variables.inOrder(values), true, false)
                .applyTo(parts)
                .toUri();
    }

    @Override
    public String toTemplate() {
        return parts.toTemplate();
    }

    @Override
    public String toString() {
        return toTemplate();
    }

    private void appendSegment(String encoded) {
        parts.path += parts.path.isEmpty() || parts.path.endsWith("/") ? encoded : "/" + encoded;
    }

    private UriBuilder editMatrix(UnaryOperator<String> edit) {
        String path = parts.path;
        String mask = Templates.mask(path);
        int semicolon = mask.indexOf(';', mask.lastIndexOf('/') + 1);
        String matrix = edit.apply(semicolon < 0 ? "" : path.substring(semicolon + 1));
        parts.path = (semicolon < 0 ? path : path.substring(0, semicolon)) + (matrix.isEmpty() ? "" : ";" + matrix);
        return this;
    }

    private UriBuilder editQuery(UnaryOperator<String> edit) {
        String query = edit.apply(parts.query == null ? "" : parts.query);
        parts.query = query.isEmpty() ? null : query;
        return this;
    }
}
