package dev.fairing.dropwizard.lanes;

import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/**
 * Jersey's servlet treats two kinds of request apart: one with a malformed Content-Type, and a form without a body,
 * whose fields it takes from the container since a filter may have read them.
 */
public enum BodyKind {
    ORDINARY,
    FORM,
    MALFORMED;

    /** The kind that the lines of a Content-Type header announce. */
    public static BodyKind of(List<String> contentType) {
        if (contentType.isEmpty()) {
            return ORDINARY;
        }
        try {
            MediaType type = contentType.size() == 1 ? MediaTypes.ofRequest(contentType.get(0)) : null;
            if (type == null) {
                return MALFORMED;
            }
            return type.isCompatible(MediaType.APPLICATION_FORM_URLENCODED_TYPE) ? FORM : ORDINARY;
        } catch (BadRequestException | ProcessingException e) {
            return MALFORMED;
        }
    }
}
