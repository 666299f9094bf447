package dev.fairing.bench.quarkus;

import dev.fairing.bench.resources.Setup;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.AnnotatedParameter;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Singleton;

/**
 * Supplies the two strings of the greeting's constructor. Quarkus validates through an interceptor, which it puts only
 * on a resource that it has constructed itself.
 */
@Singleton
class GreetingArguments {
    @Produces
    String argument(InjectionPoint point) {
        int position = ((AnnotatedParameter<?>) point.getAnnotated()).getPosition();
        return position == 0 ? Setup.TEMPLATE : Setup.DEFAULT_NAME;
    }
}
