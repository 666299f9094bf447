package dev.fairing.assets;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@link Assets} at the path of a subclass, standalone or in Dropwizard.
 *
 * <pre>{@code
 * @Path("app")
 * public class App extends AssetsResource {
 *     public App() {
 *         super(Assets.onClassPath("static").fallback("index.html"));
 *     }
 * }
 * }</pre>
 */
public abstract class AssetsResource {
    private final Assets assets;

    /** Serves these. Register one instance, so that what is read from a jar is read once. */
    protected AssetsResource(Assets assets) {
        this.assets = requireNonNull(assets, "assets");
    }

    /** Answers for the folder itself. */
    @GET
    public Response index(@Context HttpHeaders request, @Context UriInfo uri) {
        return file("", request, uri);
    }

    /** Answers for a path below the folder. */
    @GET
    @Path("{asset: .+}")
    public Response file(@PathParam("asset") String path, @Context HttpHeaders request, @Context UriInfo uri) {
        String relative = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        Root.Found found = assets.root.find(relative, assets.dotFiles);
        if (found != null && found.attributes().isDirectory()) {
            found = indexOf(relative);
            if (found != null && !endsWithSlash(uri)) {
                return withSlash(uri);
            }
        } else if (found != null && endsWithSlash(uri)) {
            found = null;
        }
        if (found == null
                && assets.fallback != null
                && Root.isPlain(relative, assets.dotFiles)
                && isPage(relative, request)) {
            found = assets.root.find(assets.fallback, true);
        }
        if (found == null || !found.attributes().isRegularFile()) {
            throw new NotFoundException();
        }
        String type = MediaTypes.of(found.relative());
        return assets.root
                .representations(found, type, type.startsWith(MediaType.TEXT_HTML) ? "no-cache" : assets.cacheControl)
                .replyTo(request::getHeaderString);
    }

    private Root.@Nullable Found indexOf(String folder) {
        return assets.indexFiles.stream()
                .map(name -> assets.root.find(folder.isEmpty() ? name : folder + "/" + name, assets.dotFiles))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static boolean endsWithSlash(UriInfo uri) {
        return uri.getRequestUri().getRawPath().endsWith("/");
    }

    /** Without it, the page's relative links would resolve one folder too high. */
    private static Response withSlash(UriInfo uri) {
        URI asked = uri.getRequestUri();
        // Two leading slashes would name another host.
        String path = asked.getRawPath().replaceFirst("^/+", "/");
        return Response.status(301)
                .header(
                        HttpHeaders.LOCATION,
                        path + "/" + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery()))
                .build();
    }

    /** A missing script or image must stay a 404, or the browser would try to use the page as one. */
    private static boolean isPage(String path, HttpHeaders request) {
        return path.indexOf('.', path.lastIndexOf('/') + 1) < 0
                || requireNonNullElse(request.getHeaderString(HttpHeaders.ACCEPT), "")
                        .contains(MediaType.TEXT_HTML);
    }
}
