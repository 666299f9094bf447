package dev.fairing.standalone.linking;

import dev.fairing.core.engine.Route;

/** The source of an argument that has work to do before and after the method is called. */
public interface Surrounding extends ValueSource {
    /** Gives the step that takes the place of the invocation. The argument is at this index of the call's. */
    Route.Step around(Route.Step invocation, int index);
}
