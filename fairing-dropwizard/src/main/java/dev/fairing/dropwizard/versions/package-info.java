/** The check at start-up that the Jetty and Jersey of a service are ones that Fairing can stand in for. */
package dev.fairing.dropwizard.versions;
