/** The end of the servlet filter chain, where a request becomes the engine's exchange or goes on to Jersey. */
package dev.fairing.dropwizard.servlet;
