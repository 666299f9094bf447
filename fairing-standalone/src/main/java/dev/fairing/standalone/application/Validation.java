package dev.fairing.standalone.application;

import dev.fairing.standalone.linking.Checks;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.model.ResourceMethod;

/** Links the validation of resource methods. Core depends on no validator. */
@FunctionalInterface
public interface Validation {
    Checks checksFor(ResourceMethod method, Problems problems);
}
