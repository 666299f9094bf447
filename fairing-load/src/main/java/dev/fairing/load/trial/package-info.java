/** The trial of a user's Dropwizard service. {@link dev.fairing.load.trial.Trial} starts it twice, as stock Dropwizard and on Fairing's connector, compares the replies of the two copies, and measures them. */
package dev.fairing.load.trial;
