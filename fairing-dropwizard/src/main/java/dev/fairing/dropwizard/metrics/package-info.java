/** Makes Dropwizard's request metrics cheaper to update. Their names, types and meanings stay the same. */
package dev.fairing.dropwizard.metrics;
