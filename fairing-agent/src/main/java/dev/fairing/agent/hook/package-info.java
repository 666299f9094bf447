/** Makes Dropwizard call the agent. */
package dev.fairing.agent.hook;
