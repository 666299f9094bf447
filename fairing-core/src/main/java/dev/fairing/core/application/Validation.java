package dev.fairing.core.application;

import dev.fairing.core.linking.Checks;
import dev.fairing.core.model.Problems;
import dev.fairing.core.model.ResourceMethod;

/** Links the validation of resource methods. Core depends on no validator. */
@FunctionalInterface
public interface Validation {
    Checks checksFor(ResourceMethod method, Problems problems);
}
