/**
 * The direct lane. It leaves out Jetty's HTTP channel and the handlers around the application's context, and does
 * their work itself: headers, gzip, metrics and the request log. Servlet filters are still run by Jetty's context.
 */
package dev.fairing.dropwizard.direct;
