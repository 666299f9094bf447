/** Runs a Dropwizard service as stock and on Fairing, and compares the two in their replies and their CPU. */
package dev.fairing.trial;
