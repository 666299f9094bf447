/** Reads an application's classes: their supertypes, generic types, names and method handles. */
package dev.fairing.core.reflection;
