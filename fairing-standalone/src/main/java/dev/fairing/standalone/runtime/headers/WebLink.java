package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.UriBuilder;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An immutable link. */
final class WebLink extends Link {
    private static final Pattern SPACE = Pattern.compile("\\s+");

    private final URI uri;
    private final Map<String, String> parameters;

    WebLink(URI uri, Map<String, String> parameters) {
        this.uri = uri;
        this.parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    }

    @Override
    public URI getUri() {
        return uri;
    }

    @Override
    public UriBuilder getUriBuilder() {
        return UriBuilder.fromUri(uri);
    }

    @Override
    public @Nullable String getRel() {
        return parameters.get(REL);
    }

    @Override
    public List<String> getRels() {
        return SPACE.splitAsStream(parameters.getOrDefault(REL, ""))
                .filter(rel -> !rel.isEmpty())
                .toList();
    }

    @Override
    public @Nullable String getTitle() {
        return parameters.get(TITLE);
    }

    @Override
    public @Nullable String getType() {
        return parameters.get(TYPE);
    }

    @Override
    public Map<String, String> getParams() {
        return parameters;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Link link && uri.equals(link.getUri()) && parameters.equals(link.getParams());
    }

    @Override
    public int hashCode() {
        return Objects.hash(uri, parameters);
    }

    @Override
    public String toString() {
        return LinkFormat.print(this);
    }
}
