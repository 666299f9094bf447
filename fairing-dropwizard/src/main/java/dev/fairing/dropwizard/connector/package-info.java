/** Netty in the place of one of Jetty's connectors: its settings, its life cycle, and the start of each request. */
package dev.fairing.dropwizard.connector;
