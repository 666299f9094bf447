package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Lookup;
import java.net.URI;

/** A request's URIs as Jersey would compute them, and where they lead. */
public record Target(URI base, URI request, Lookup lookup) {}
