package dev.fairing.examples.dropwizard;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.core.Configuration;
import jakarta.validation.constraints.NotEmpty;

/** The service's own keys in hello-world.yml and production.yml. */
public final class HelloWorldConfiguration extends Configuration {
    @JsonProperty
    @NotEmpty
    String template = "";

    @JsonProperty
    @NotEmpty
    String defaultName = "Stranger";

    @JsonProperty
    boolean requestIds;
}
