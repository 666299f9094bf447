package dev.fairing.cache;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps the replies of a GET method for a time, and answers the same request with them in place of calling the method. The
 * system property {@code fairing.cache} does the same without a rebuild.
 *
 * <p>Filters, the login and role checks still run for every request. A successful write to the same resource class drops
 * the replies, but only on the server that it has reached.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Cached {
    /** How long a reply is served, such as {@code 500ms}, {@code 5s}, {@code 1m} or {@code 2h}. It is at most 24 hours. */
    String value();

    /**
     * States that the reply is the same for all who may call the method. Otherwise two requests share a reply only if they
     * have the same user, client certificate and headers.
     */
    boolean shared() default false;
}
