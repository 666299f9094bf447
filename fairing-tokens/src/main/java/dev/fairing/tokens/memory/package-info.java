/** The store that keeps stocks on the heap. */
package dev.fairing.tokens.memory;
