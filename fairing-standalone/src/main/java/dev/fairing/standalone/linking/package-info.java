/** Turns resource methods into the engine's routes, and follows a request to its route through any locators. */
package dev.fairing.standalone.linking;
