package dev.fairing.content;

import static java.util.Objects.requireNonNull;

import dev.fairing.content.coding.AcceptedCodings;
import dev.fairing.content.coding.Coding;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each coding of a reply its own entity tag, by a suffix that resources never see: it is taken off the tags of a
 * request, and put back on that of a 304.
 */
final class CodedTags {
    private static final String SENT = CodedTags.class.getName();
    private static final Pattern SUFFIX = Pattern.compile("~(gzip|br|zstd)\"");

    private CodedTags() {}

    static void mark(ContainerResponseContext response, Coding coding) {
        String tag = marked(response, coding);
        if (tag != null) {
            response.getHeaders().putSingle(HttpHeaders.ETAG, tag);
        }
    }

    private static @Nullable String marked(ContainerResponseContext response, Coding coding) {
        String tag = response.getHeaderString(HttpHeaders.ETAG);
        return tag == null ? null : marked(tag, coding);
    }

    static String marked(String tag, Coding coding) {
        return tag.endsWith("\"")
                ? tag.substring(0, tag.length() - 1) + "~" + coding.token() + "\""
                : tag + "~" + coding.token();
    }

    static void unmark(ContainerRequestContext request) {
        String match = request.getHeaderString(HttpHeaders.IF_MATCH);
        if (match != null && match.indexOf('~') >= 0) {
            request.getHeaders()
                    .putSingle(HttpHeaders.IF_MATCH, SUFFIX.matcher(match).replaceAll("\""));
        }
        String noneMatch = request.getHeaderString(HttpHeaders.IF_NONE_MATCH);
        if (noneMatch != null && noneMatch.indexOf('~') >= 0) {
            boolean reads =
                    request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
            AcceptedCodings accepted = new AcceptedCodings(request.getHeaderString(HttpHeaders.ACCEPT_ENCODING));
            request.setProperty(SENT, noneMatch);
            // A copy in a coding that the client no longer takes is not current for it.
            request.getHeaders()
                    .putSingle(
                            HttpHeaders.IF_NONE_MATCH,
                            SUFFIX.matcher(noneMatch)
                                    .replaceAll(found ->
                                            !reads || accepted.allows(requireNonNull(Coding.named(found.group(1))))
                                                    ? "\""
                                                    : "$0"));
        }
    }

    static void restore(ContainerRequestContext request, ContainerResponseContext notModified) {
        if (request.getProperty(SENT) instanceof String sent) {
            AcceptedCodings accepted = new AcceptedCodings(request.getHeaderString(HttpHeaders.ACCEPT_ENCODING));
            for (Coding coding : Coding.values()) {
                String tag = marked(notModified, coding);
                if (tag != null && accepted.allows(coding) && sent.contains(tag.replaceFirst("^W/", ""))) {
                    mark(notModified, coding);
                    return;
                }
            }
        }
    }
}
