package dev.fairing.core.exchange;

/**
 * Names a route without any text from a request, so it is a safe label for a metric.
 *
 * @param method the HTTP method
 * @param template the whole path template, such as {@code /items/{id}}
 */
public record RouteName(String method, String template) {}
