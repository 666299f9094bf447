package dev.fairing.standalone;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.RequestBodyException;
import jakarta.validation.ValidationException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Errors in Dropwizard's shapes. An application's mapper for the same exception, or a subclass, takes precedence. */
final class DefaultMappers {
    private static final Logger LOG = LoggerFactory.getLogger(DefaultMappers.class);

    private DefaultMappers() {}

    static List<Object> all() {
        return List.of(new Anything(), new BadJson(), new Invalid());
    }

    private static final class Anything implements ExceptionMapper<Throwable> {
        @Override
        public Response toResponse(Throwable failure) {
            if (failure instanceof WebApplicationException web
                    && web.getResponse().getStatus() != 500) {
                int status = web.getResponse().getStatus();
                if (status >= 500 && web.getCause() != null) {
                    LOG.warn("Answering {}", status, failure);
                }
                return status < 400
                        ? web.getResponse()
                        : json(Response.fromResponse(web.getResponse()), error(status, web.getMessage()));
            }
            RequestBodyException body = RequestBodyException.causing(failure);
            return body == null
                    ? unexpected(failure)
                    : json(Response.status(body.status()), error(body.status(), body.getMessage()));
        }
    }

    private static final class BadJson implements ExceptionMapper<JsonProcessingException> {
        @Override
        public Response toResponse(JsonProcessingException failure) {
            if (failure instanceof InvalidDefinitionException) {
                return unexpected(failure);
            }
            Map<String, @Nullable Object> error = error(400, "Unable to process JSON");
            error.put("details", describe(failure));
            return json(Response.status(400), error);
        }

        /** Jackson's own message names the application's classes, which are none of the client's business. */
        private static String describe(JsonProcessingException failure) {
            if (failure instanceof StreamConstraintsException
                    || failure.getCause() instanceof StreamConstraintsException) {
                return "The document is nested too deeply, or a name, number or text in it is too long";
            }
            JsonLocation at = failure.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            if (String.valueOf(failure.getOriginalMessage()).startsWith("Duplicate field")) {
                return failure.getOriginalMessage() + place;
            }
            if (failure instanceof JsonMappingException mapping
                    && !(failure.getCause() instanceof JsonParseException)) {
                String path = mapping.getPath().stream()
                        .map(step -> "/"
                                + (step.getFieldName() != null
                                        ? step.getFieldName()
                                        : Integer.toString(step.getIndex())))
                        .collect(Collectors.joining());
                return "Unexpected value" + (path.isEmpty() ? "" : " for " + path) + place;
            }
            return (failure instanceof InputCoercionException ? "Unexpected value" : "Malformed JSON") + place;
        }
    }

    /** It is for the widest type, so that an application's mapper for either standard exception takes over. */
    private static final class Invalid implements ExceptionMapper<ValidationException> {
        @Override
        public Response toResponse(ValidationException failure) {
            return failure instanceof Violations violations && violations.status() != 500
                    ? json(Response.status(violations.status()), Map.of("errors", violations.errors()))
                    : unexpected(failure);
        }
    }

    private static Response unexpected(Throwable failure) {
        return json(Response.serverError(), error(500, ErrorReplies.logUnexpected(LOG, failure)));
    }

    /** A map, so that the shape is the same whatever naming strategy or JSON library the application has chosen. */
    private static Map<String, @Nullable Object> error(int code, @Nullable String message) {
        Map<String, @Nullable Object> error = new LinkedHashMap<>();
        error.put("code", code);
        error.put("message", message);
        return error;
    }

    private static Response json(Response.ResponseBuilder response, Object entity) {
        return response.type(MediaType.APPLICATION_JSON_TYPE).entity(entity).build();
    }
}
