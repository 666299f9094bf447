package dev.fairing.standalone.routing;

import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resource method or sub-resource locator, as far as matching is concerned. */
public interface Routable {
    /** The template of the class, which is empty in a sub-resource. */
    PathTemplate classPath();

    PathTemplate methodPath();

    /** Null for a locator. */
    @Nullable
    String httpMethod();

    /** Empty if the method does not say. */
    List<MediaType> consumes();

    /** Empty if the method does not say. */
    List<MediaType> produces();
}
