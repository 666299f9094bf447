package dev.fairing.dropwizard.lanes;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpURI;
import org.glassfish.jersey.uri.UriComponent;
import org.jspecify.annotations.Nullable;

/**
 * Tells the URIs that Jetty and Jersey take exactly as they are written, and makes them without Jersey's builder. Any
 * other is left to the code that stock Dropwizard runs.
 */
public final class PlainUris {
    private static final String UNRESERVED = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    private static final boolean[] PATH = table(UNRESERVED + "/!$&'()*+,=:@");
    private static final boolean[] QUERY = table(UNRESERVED + "/!$&'()*+,=:@;?");
    private static final Pattern ORIGIN =
            Pattern.compile("https?://(?:[a-z0-9_-]+(?:\\.[a-z0-9_-]+)*|\\[[0-9a-f:]+])(?::[1-9][0-9]{0,4})?");
    private static final int MAX_ORIGIN = 256;

    private record Base(String scheme, String authority, String path, URI uri) {}

    /** Nearly all requests name the same host. */
    private volatile @Nullable Base last;

    private static boolean[] table(String allowed) {
        boolean[] table = new boolean[128];
        allowed.chars().forEach(c -> table[c] = true);
        return table;
    }

    /** Whether a path has no path parameter, malformed escape, empty segment or segment that starts with a dot. */
    public static boolean isPlainPath(String path) {
        char before = 0;
        for (int i = 0; i < path.length(); i++) {
            char c = path.charAt(i);
            if (!isPlainAt(path, i, PATH) || (before == '/' && (c == '/' || c == '.'))) {
                return false;
            }
            before = c;
        }
        return path.startsWith("/");
    }

    /**
     * The form of a path on which Jetty matches filters and servlets. It is null if the path is not plain, or has an
     * escape that could be read in two ways, such as that of a slash, a dot segment, a percent sign or broken UTF-8.
     */
    static @Nullable String canonical(String path) {
        if (!isPlainPath(path)) {
            return null;
        }
        if (path.indexOf('%') < 0) {
            return path;
        }
        try {
            HttpURI uri = HttpURI.from(path);
            return uri.hasViolations() ? null : uri.getCanonicalPath();
        } catch (IllegalArgumentException refused) {
            return null;
        }
    }

    public static boolean isPlainQuery(@Nullable String query) {
        for (int i = 0; query != null && i < query.length(); i++) {
            if (!isPlainAt(query, i, QUERY)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPlainAt(String text, int index, boolean[] allowed) {
        char c = text.charAt(index);
        return c == '%'
                ? index + 2 < text.length()
                        && HexFormat.isHexDigit(text.charAt(index + 1))
                        && HexFormat.isHexDigit(text.charAt(index + 2))
                : c < allowed.length && allowed[c];
    }

    /** For a path with no final slash. Jersey would escape a percent sign in it once more. */
    static boolean isPlainBase(String path) {
        return isPlainPath(path + "/") && path.indexOf('%') < 0;
    }

    /**
     * Returns null unless all parts are plain. The scheme's usual port is left out, as Jetty leaves it out of a URL.
     *
     * @param authority such as {@code example.org:8080}
     * @param path with no final slash
     */
    public @Nullable URI base(String scheme, String authority, String path) {
        Base known = last;
        if (known != null
                && known.authority.equals(authority)
                && known.scheme.equals(scheme)
                && known.path.equals(path)) {
            return known.uri;
        }
        String usualPort = scheme.equals("https") ? ":443" : ":80";
        int end = authority.length() - (authority.endsWith(usualPort) ? usualPort.length() : 0);
        String origin = scheme + "://" + authority.substring(0, end);
        if (origin.length() > MAX_ORIGIN || !ORIGIN.matcher(origin).matches() || !isPlainBase(path)) {
            return null;
        }
        try {
            URI uri = new URI(origin + path + "/");
            if (uri.getPort() > 65535 || uri.getHost() == null) {
                return null;
            }
            last = new Base(scheme, authority, path, uri);
            return uri;
        } catch (URISyntaxException badAddress) {
            return null;
        }
    }

    /**
     * For plain parts, and a base that {@link #base} has made, whose host is not parsed again. Jersey escapes more of a query
     * than it has to.
     */
    public static URI request(URI base, String path, @Nullable String query) {
        return base.resolve(
                query == null || query.isEmpty()
                        ? path
                        : path + "?" + UriComponent.contextualEncode(query, UriComponent.Type.QUERY));
    }
}
