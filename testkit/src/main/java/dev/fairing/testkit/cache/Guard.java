package dev.fairing.testkit.cache;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.CacheControl;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.security.Principal;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A login, a tenant that is taken from a header, and a response filter that does what a request's headers ask for. */
public final class Guard implements ContainerRequestFilter, ContainerResponseFilter {
    static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "none");

    /** The users whose login no longer works. */
    final Set<String> revoked = ConcurrentHashMap.newKeySet();

    /** Where a user's name comes from if no header gives it, as with a session that is kept elsewhere. */
    volatile @Nullable String implied;

    final AtomicInteger replies = new AtomicInteger();

    /** What the response filter runs for a write, as one that commits a transaction would. */
    volatile Runnable committing = () -> {};

    private record Login(Principal getUserPrincipal) implements SecurityContext {
        @Override
        public boolean isUserInRole(String role) {
            return false;
        }

        @Override
        public boolean isSecure() {
            return false;
        }

        @Override
        public String getAuthenticationScheme() {
            return "Test";
        }
    }

    private record User(String getName) implements Principal {}

    @Override
    public void filter(ContainerRequestContext request) {
        List<String> tenant = request.getHeaders().remove("X-Tenant");
        TENANT.set(tenant == null ? "none" : tenant.get(0));
        String sent = request.getHeaderString(HttpHeaders.AUTHORIZATION);
        String name = sent == null ? implied : sent;
        if (name != null && revoked.contains(name)) {
            request.abortWith(Response.status(401)
                    .entity("revoked")
                    .type(MediaType.TEXT_PLAIN)
                    .build());
        } else if (name != null) {
            request.setSecurityContext(new Login(new User(name)));
        }
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        response.getHeaders().add("X-Reply", replies.incrementAndGet());
        if (request.getMethod().equals(HttpMethod.POST)) {
            committing.run();
        }
        switch (Objects.toString(request.getHeaderString("X-Filter"))) {
            case "redact" -> response.setEntity(((String) response.getEntity()).replace("call", "hidden"));
            case "replace" -> response.setEntity("replaced");
            case "cookie" -> response.getHeaders().add(HttpHeaders.SET_COOKIE, "a=b");
            case "vary" -> response.getHeaders().add(HttpHeaders.VARY, "X-Shop");
            case "amend" -> amendInPlace(response);
            case "capitals" ->
                response.setEntityStream(new FilterOutputStream(response.getEntityStream()) {
                    @Override
                    public void write(int b) throws IOException {
                        out.write(Character.toUpperCase(b));
                    }
                });
            default -> {}
        }
    }

    @SuppressWarnings("JavaUtilDate")
    private static void amendInPlace(ContainerResponseContext response) {
        CacheControl control = (CacheControl) response.getHeaders().getFirst(HttpHeaders.CACHE_CONTROL);
        control.setMaxAge(1);
        control.getNoCacheFields().add("X-Secret");
        control.getCacheExtension().clear();
        ((Date) response.getHeaders().getFirst(HttpHeaders.LAST_MODIFIED)).setTime(5_000);
    }
}
