package dev.fairing.standalone.multipart;

import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.request.EntityReader;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The fields of a {@code multipart/form-data} request, for {@code @FormParam}. */
public final class FormParts {
    private static final EntityReader READER =
            new EntityReader(List.class, new GenericType<List<EntityPart>>() {}.getType(), Part.NO_ANNOTATIONS);

    private FormParts() {}

    public static boolean areSent(RequestState request) {
        MediaType type = MediaTypes.ofRequest(request.header(HttpHeaders.CONTENT_TYPE));
        return type != null && PartsReader.isForm(type);
    }

    /** None, if the body is something else. */
    public static List<EntityPart> named(RequestState request, String name) throws IOException {
        return areSent(request) && request.body().read(READER) instanceof List<?> parts
                ? parts.stream()
                        .map(EntityPart.class::cast)
                        .filter(part -> part.getName().equals(name))
                        .toList()
                : List.of();
    }

    public static List<String> texts(RequestState request, String name) throws IOException {
        List<String> texts = new ArrayList<>(1);
        for (EntityPart part : named(request, name)) {
            texts.add(part instanceof ReceivedPart own ? own.text() : part.getContent(String.class));
        }
        return texts;
    }
}
