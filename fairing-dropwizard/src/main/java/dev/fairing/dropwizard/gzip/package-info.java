/** Compresses whole replies more cheaply than Jetty's gzip handler, by that handler's rules. */
package dev.fairing.dropwizard.gzip;
