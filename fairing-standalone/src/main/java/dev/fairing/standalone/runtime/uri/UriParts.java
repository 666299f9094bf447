package dev.fairing.standalone.runtime.uri;

import jakarta.ws.rs.core.UriBuilderException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The components of a URI under construction, each a template whose literals are already encoded. As in RFC 3986, an
 * opaque URI is a scheme and a path with no leading slash.
 */
final class UriParts {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z{][A-Za-z0-9+.{-]*");
    private static final Pattern PORT = Pattern.compile("[0-9{]*");
    private static final Pattern IP_LITERAL = Pattern.compile("\\[[\\w:.%{-]+]");
    private static final Pattern BARE_IPV6 = Pattern.compile("[0-9A-Fa-f]*+:[0-9A-Fa-f]*+:[0-9A-Fa-f:.]*+");

    @Nullable
    String scheme;

    @Nullable
    String userInfo;

    @Nullable
    String host;

    @Nullable
    String port;

    String path = "";

    @Nullable
    String query;

    @Nullable
    String fragment;

    /** Splits a URI or a template, and encodes nothing. */
    static UriParts split(String template) {
        String mask = Templates.mask(template);
        int hash = mask.indexOf('#');
        int end = hash < 0 ? mask.length() : hash;
        int colon = find(mask, ":/?#", 0);
        boolean hasScheme = colon < end && mask.charAt(colon) == ':';
        UriParts parts = splitSchemeSpecific(template.substring(hasScheme ? colon + 1 : 0, end));
        parts.scheme = hasScheme ? checkScheme(template.substring(0, colon)) : null;
        parts.fragment = hash < 0 ? null : template.substring(hash + 1);
        return parts;
    }

    static UriParts splitSchemeSpecific(String template) {
        UriParts parts = new UriParts();
        String mask = Templates.mask(template);
        int pathStart = 0;
        if (mask.startsWith("//")) {
            pathStart = find(mask, "/?", 2);
            parts.splitAuthority(template.substring(2, pathStart), mask.substring(2, pathStart));
        }
        int pathEnd = find(mask, "?", pathStart);
        parts.path = template.substring(pathStart, pathEnd);
        parts.query = pathEnd == mask.length() ? null : template.substring(pathEnd + 1);
        return parts;
    }

    private void splitAuthority(String authority, String mask) {
        int at = mask.lastIndexOf('@');
        int colon = mask.lastIndexOf(':');
        boolean hasPort = colon > at && PORT.matcher(mask.substring(colon + 1)).matches();
        userInfo = at < 0 ? null : authority.substring(0, at);
        host = authority.substring(at + 1, hasPort ? colon : authority.length());
        port = hasPort && colon + 1 < mask.length() ? authority.substring(colon + 1) : null;
    }

    /** Encodes what {@link #split} found. */
    UriParts encoded() {
        userInfo = userInfo == null ? null : Component.USER_INFO.encodeTemplate(userInfo);
        if (host != null) {
            // java.net.URI takes an authority such as name:text whole, as a registry's name.
            host = host.startsWith("[") ? encodeHost(host) : Component.REGISTRY.encodeTemplate(host);
        }
        path = Component.PATH.encodeTemplate(path);
        query = query == null ? null : Component.QUERY.encodeTemplate(query);
        fragment = fragment == null ? null : Component.FRAGMENT.encodeTemplate(fragment);
        return this;
    }

    /** Takes each component that the other has. */
    void overlay(UriParts other) {
        if (other.isOpaque() || (isOpaque() && other.host != null)) {
            // An opaque part and a hierarchy have nothing that they could share.
            userInfo = null;
            host = null;
            port = null;
            path = "";
            query = null;
        }
        scheme = other.scheme == null ? scheme : other.scheme;
        userInfo = other.userInfo == null ? userInfo : other.userInfo;
        host = other.host == null || (other.host.isEmpty() && host != null) ? host : other.host;
        port = other.port == null ? port : other.port;
        path = other.path.isEmpty() ? path : other.path;
        query = other.query == null ? query : other.query;
        fragment = other.fragment == null ? fragment : other.fragment;
    }

    UriParts copy() {
        UriParts copy = new UriParts();
        copy.scheme = scheme;
        copy.userInfo = userInfo;
        copy.host = host;
        copy.port = port;
        copy.path = path;
        copy.query = query;
        copy.fragment = fragment;
        return copy;
    }

    boolean hasAuthority() {
        return userInfo != null || host != null || port != null;
    }

    String toTemplate() {
        StringBuilder out = new StringBuilder();
        if (scheme != null) {
            out.append(scheme).append(':');
        }
        if (hasAuthority()) {
            out.append("//")
                    .append(userInfo == null ? "" : userInfo + "@")
                    .append(host == null ? "" : host)
                    .append(port == null ? "" : ":" + port)
                    .append(path.isEmpty() || path.startsWith("/") ? "" : "/");
        }
        return out.append(path)
                .append(query == null ? "" : "?" + query)
                .append(fragment == null ? "" : "#" + fragment)
                .toString();
    }

    URI toUri() {
        String text = toTemplate();
        if ((userInfo != null || port != null) && (host == null || host.isEmpty())) {
            throw new UriBuilderException("Cannot build '" + text + "': user info or a port needs a host");
        }
        if ((scheme != null && !SCHEME.matcher(scheme).matches())
                || (port != null && !PORT.matcher(port).matches())) {
            throw new UriBuilderException(
                    "Cannot build '" + text + "': a variable's value made the scheme or the port invalid");
        }
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new UriBuilderException("Cannot build a URI: " + e.getMessage(), e);
        }
    }

    static String checkScheme(String scheme) {
        if (!SCHEME.matcher(Templates.mask(scheme)).matches()) {
            throw new IllegalArgumentException(
                    "Invalid URI scheme '" + scheme + "': expected a letter, then letters, digits, '+', '-' or '.'");
        }
        return scheme;
    }

    static String encodeHost(String host) {
        String mask = Templates.mask(host);
        if (isIpv6(mask)) {
            return bracketed(host);
        }
        if (find(mask, ":[]", 0) < mask.length()) {
            throw new IllegalArgumentException("Invalid host '" + host
                    + "': expected a name or an IP address. A port is a number, set apart from the host");
        }
        return Component.HOST.encodeTemplate(host);
    }

    static boolean isIpv6(String host) {
        return IP_LITERAL.matcher(host).matches() || BARE_IPV6.matcher(host).matches();
    }

    static String bracketed(String address) {
        return address.startsWith("[") ? address : "[" + address + "]";
    }

    private boolean isOpaque() {
        return scheme != null && !hasAuthority() && !path.isEmpty() && !path.startsWith("/");
    }

    /** The index of the first of the delimiters, or the length. */
    private static int find(String text, String delimiters, int from) {
        int i = from;
        while (i < text.length() && delimiters.indexOf(text.charAt(i)) < 0) {
            i++;
        }
        return i;
    }
}
