package dev.fairing.content;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which replies are compressed, and as a filter gives them their Vary. */
final class ReplyRules implements ContainerResponseFilter {
    final int minSize;
    private final List<String> mediaTypes;

    ReplyRules(int minSize, List<String> mediaTypes) {
        this.minSize = minSize;
        this.mediaTypes = mediaTypes;
    }

    private boolean listed(@Nullable MediaType type) {
        if (type == null) {
            return false;
        }
        String name = (type.getType() + "/" + type.getSubtype()).toLowerCase(Locale.ROOT);
        return !name.equals(MediaType.SERVER_SENT_EVENTS)
                && mediaTypes.stream()
                        .anyMatch(pattern -> pattern.startsWith("*")
                                ? name.endsWith(pattern.substring(1))
                                : pattern.endsWith("*")
                                        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
                                        : name.equals(pattern));
    }

    /** Asked at the first byte, when filters and interceptors have had their say. */
    boolean compresses(ContainerResponseContext response) {
        return response.getStatus() != 206
                && !response.getHeaders().containsKey(HttpHeaders.CONTENT_ENCODING)
                && !lists(response, HttpHeaders.CACHE_CONTROL, "no-transform")
                && listed(response.getMediaType());
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        if (response.getStatus() == 304) {
            CodedTags.restore(request, response);
        }
        // A 304 does not say what type it stands for.
        if (response.getStatus() == 304 || listed(response.getMediaType())) {
            vary(response);
        }
    }

    static void vary(ContainerResponseContext response) {
        if (!lists(response, HttpHeaders.VARY, "accept-encoding") && !lists(response, HttpHeaders.VARY, "*")) {
            String others = response.getHeaderString(HttpHeaders.VARY);
            response.getHeaders()
                    .putSingle(HttpHeaders.VARY, (others == null ? "" : others + ", ") + HttpHeaders.ACCEPT_ENCODING);
        }
    }

    private static boolean lists(ContainerResponseContext response, String header, String member) {
        String value = response.getHeaderString(header);
        return value != null
                && Stream.of(value.split(",", -1)).anyMatch(each -> each.strip().equalsIgnoreCase(member));
    }
}
