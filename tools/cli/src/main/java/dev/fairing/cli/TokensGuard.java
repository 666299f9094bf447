package dev.fairing.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.core.exchange.ErrorReplies;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Keeps the admin port from being a way round the secret, or a way for a web page to take tokens. */
record TokensGuard(@Nullable String secret) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
        String shown = requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), "")
                .replaceFirst("(?i)^Bearer +", "");
        if (request.getHeaderString("Origin") != null) {
            request.abortWith(
                    refusal(403, "Web pages may not use the admin port").build());
        } else if (secret != null && !MessageDigest.isEqual(shown.getBytes(ISO_8859_1), secret.getBytes(UTF_8))) {
            request.abortWith(refusal(401, "Give the secret as Authorization: Bearer SECRET")
                    .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                    .build());
        }
    }

    private static Response.ResponseBuilder refusal(int status, String message) {
        return Response.status(status).type(MediaType.APPLICATION_JSON_TYPE).entity(ErrorReplies.body(status, message));
    }

    @Override
    public String toString() {
        return "TokensGuard";
    }
}
