package dev.fairing.requests.address;

import dev.fairing.reports.ToolException;
import java.net.URI;
import java.net.URISyntaxException;

/** The address of a server, and of a resource on it. */
public record Url(URI uri) {
    private static final int TOKENS_PORT = 8088;

    public static Url parse(String text) {
        URI uri = uriOf(text.contains("://") ? text : "http://" + text);
        if (!String.valueOf(uri.getScheme()).matches("(?i)https?|tokens(\\+tls)?")) {
            throw new ToolException(
                    "The URL " + text + " must start with http://, https://, tokens:// or tokens+tls://.");
        }
        if (uri.getRawUserInfo() != null) {
            throw new ToolException(
                    "A URL cannot hold a login, which would be saved with the run. Use -H 'Authorization: ...'.");
        }
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > 65_535) {
            throw new ToolException("The URL " + text + " has no valid host and port.");
        }
        return new Url(uri);
    }

    private static URI uriOf(String text) {
        try {
            return new URI(new URI(text).toASCIIString());
        } catch (URISyntaxException e) {
            throw new ToolException("Not a URL: " + e.getMessage() + ". Percent-encode spaces and the like.");
        }
    }

    public boolean secure() {
        return uri.getScheme().equalsIgnoreCase("https") || uri.getScheme().equalsIgnoreCase("tokens+tls");
    }

    /** Whether it names a token server, and a key on it. */
    public boolean isTokens() {
        return uri.getScheme().regionMatches(true, 0, "tokens", 0, 6);
    }

    /** Without the brackets of an IPv6 address. */
    public String host() {
        return uri.getHost().replaceAll("[\\[\\]]", "");
    }

    public int port() {
        return uri.getPort() > 0 ? uri.getPort() : isTokens() ? TOKENS_PORT : secure() ? 443 : 80;
    }

    public String target() {
        return (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    }

    /** The target of a path on this server. A relative one is below this URL's path. */
    public String targetOf(String path) {
        if (path.matches("(?i)https?://.*")) {
            throw new ToolException("The path " + path + " is a whole URL. Give only what follows the host.");
        }
        String base = path.startsWith("/") ? "" : uri.getRawPath().replaceFirst("/$", "") + "/";
        return new Url(uriOf(uri.getScheme() + "://" + uri.getRawAuthority() + base + path)).target();
    }

    @Override
    public String toString() {
        return uri.toString();
    }
}
