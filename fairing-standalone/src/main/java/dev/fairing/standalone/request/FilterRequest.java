package dev.fairing.standalone.request;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Session;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.Principal;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request as filters see and change it. */
public final class FilterRequest implements ContainerRequestContext {
    private final RequestState state;
    private @Nullable Map<String, Object> properties;
    private @Nullable SecurityContext security;
    private @Nullable Preconditions request;

    FilterRequest(RequestState state) {
        this.state = state;
    }

    @Override
    public @Nullable Object getProperty(String name) {
        return properties == null ? null : properties.get(name);
    }

    @Override
    public Collection<String> getPropertyNames() {
        return properties == null ? List.of() : List.copyOf(properties.keySet());
    }

    @Override
    public void setProperty(String name, @Nullable Object value) {
        if (properties == null) {
            properties = new HashMap<>();
        }
        properties.compute(name, (unused, earlier) -> value);
    }

    @Override
    public void removeProperty(String name) {
        setProperty(name, null);
    }

    @Override
    public UriInfo getUriInfo() {
        return state.uri();
    }

    @Override
    public void setRequestUri(URI request) {
        setRequestUri(state.uri().getBaseUri(), request);
    }

    @Override
    public void setRequestUri(URI base, URI request) {
        requireBefore(Session.Stage.MATCHING, "Only a @PreMatching filter can change the URI");
        state.uri().replace(base, request);
    }

    @Override
    public Request getRequest() {
        if (request == null) {
            request = new Preconditions(state);
        }
        return request;
    }

    void addVary(MultivaluedMap<String, Object> responseHeaders) {
        if (request != null) {
            request.addVary(responseHeaders);
        }
    }

    @Override
    public String getMethod() {
        return state.method();
    }

    @Override
    public void setMethod(String method) {
        requireBefore(Session.Stage.MATCHING, "Only a @PreMatching filter can change the method");
        state.method(method);
    }

    @Override
    public MultivaluedMap<String, String> getHeaders() {
        return state.headers().mutable();
    }

    @Override
    public @Nullable String getHeaderString(String name) {
        return state.header(name);
    }

    @Override
    public @Nullable Date getDate() {
        return state.headers().getDate();
    }

    @Override
    public @Nullable Locale getLanguage() {
        return state.headers().getLanguage();
    }

    @Override
    public int getLength() {
        return state.headers().getLength();
    }

    @Override
    public @Nullable MediaType getMediaType() {
        return state.headers().getMediaType();
    }

    @Override
    public List<MediaType> getAcceptableMediaTypes() {
        return state.headers().getAcceptableMediaTypes();
    }

    @Override
    public List<Locale> getAcceptableLanguages() {
        return state.headers().getAcceptableLanguages();
    }

    @Override
    public Map<String, Cookie> getCookies() {
        return state.headers().getCookies();
    }

    @Override
    public boolean hasEntity() {
        try {
            return !state.body().isEmpty();
        } catch (IOException e) {
            throw new ProcessingException(e);
        }
    }

    @Override
    public InputStream getEntityStream() {
        return state.body().stream();
    }

    @Override
    public void setEntityStream(InputStream stream) {
        requireBefore(Session.Stage.FAILED, "A response filter cannot change the request's body");
        state.body().stream(stream);
    }

    @Override
    public SecurityContext getSecurityContext() {
        if (security == null) {
            security = new Anonymous(state.call.exchange().scheme().equals("https"));
        }
        return security;
    }

    @Override
    public void setSecurityContext(SecurityContext context) {
        requireBefore(Session.Stage.FAILED, "A response filter cannot change the security context");
        security = context;
        Principal user = context.getUserPrincipal();
        if (user != null && user.getName() != null) {
            state.call.exchange().user(user.getName());
        }
    }

    @Override
    public void abortWith(Response response) {
        requireBefore(Session.Stage.REQUEST_FILTERED, "Only a request filter can abort a request");
        state.abortResponse = requireNonNull(response, "response");
    }

    private void requireBefore(Session.Stage stage, String rule) {
        if (!state.isBefore(stage)) {
            throw new IllegalStateException(rule);
        }
    }

    private record Anonymous(boolean isSecure) implements SecurityContext {
        @Override
        public @Nullable Principal getUserPrincipal() {
            return null;
        }

        @Override
        public boolean isUserInRole(String role) {
            return false;
        }

        @Override
        public @Nullable String getAuthenticationScheme() {
            return null;
        }
    }
}
