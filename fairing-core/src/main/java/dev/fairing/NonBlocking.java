package dev.fairing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a resource method, or every method of a class, on the event loop instead of a worker.
 *
 * <p>The mark is a promise that neither the method nor its filters, converters, readers, writers and exception mappers
 * block: one that does stalls every connection of that loop. Fairing still uses a worker where it would have to wait
 * itself: for a large request body, a streamed reply, a pre-matching filter or a sub-resource locator.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface NonBlocking {}
