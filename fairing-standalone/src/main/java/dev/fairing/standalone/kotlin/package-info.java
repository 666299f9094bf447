/** Kotlin's suspend functions and nullable types. Only resources that are written in Kotlin load these classes. */
package dev.fairing.standalone.kotlin;
