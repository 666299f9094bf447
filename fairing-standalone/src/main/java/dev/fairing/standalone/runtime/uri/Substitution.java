package dev.fairing.standalone.runtime.uri;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts values in place of variables, encoding each so that it stays within its component.
 *
 * @param values gives a variable's value, or null to leave it. It is asked in the order of the URI's text.
 * @param keepEscapes whether the values are already percent-encoded
 * @param encodeSlash whether a value in the path is confined to one segment
 */
record Substitution(Function<String, @Nullable Object> values, boolean keepEscapes, boolean encodeSlash) {
    UriParts applyTo(UriParts template) {
        UriParts parts = new UriParts();
        parts.scheme = fill(template.scheme, Component.SCHEME);
        parts.userInfo = fill(template.userInfo, Component.USER_INFO);
        parts.host = template.host == null ? null : fillHost(template.host);
        parts.port = fill(template.port, Component.PORT);
        parts.path = fillPath(template.path, template.scheme == null && !template.hasAuthority());
        parts.query = fill(template.query, Component.QUERY_PARAMETER);
        parts.fragment = fill(template.fragment, Component.FRAGMENT);
        return parts;
    }

    private String fillHost(String host) {
        boolean inBrackets = host.startsWith("[");
        return replace(host, value -> {
            if (UriParts.isIpv6(value) && value.indexOf(Templates.MASK) < 0) {
                return inBrackets ? value : UriParts.bracketed(value);
            }
            return Component.HOST.encode(value, keepEscapes);
        });
    }

    private String fillPath(String path, boolean startsTheUri) {
        Component component = encodeSlash ? Component.SEGMENT : Component.PATH;
        int slash = Templates.mask(path).indexOf('/');
        int firstEnd = !startsTheUri ? 0 : slash < 0 ? path.length() : slash;
        // A colon in the first segment of a relative reference would turn the value into a scheme.
        return replace(
                        path.substring(0, firstEnd),
                        value -> component.encode(value, keepEscapes).replace(":", "%3A"))
                + replace(path.substring(firstEnd), value -> component.encode(value, keepEscapes));
    }

    private @Nullable String fill(@Nullable String template, Component component) {
        return template == null ? null : replace(template, value -> component.encode(value, keepEscapes));
    }

    private String replace(String template, UnaryOperator<String> encoder) {
        return Templates.rewrite(template, literal -> literal, (name, variable) -> {
            Object value = values.apply(name);
            return value == null ? variable : encoder.apply(value.toString());
        });
    }
}
