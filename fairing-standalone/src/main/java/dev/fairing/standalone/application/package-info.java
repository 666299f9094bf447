/** Serves a plain Application on the engine: it links the resources, and decides each route's filters and role checks. */
package dev.fairing.standalone.application;
