/** What the agent does inside a service. These classes see the service's own Dropwizard. */
package dev.fairing.agent.service;
