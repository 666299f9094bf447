/** Buffers and other costly objects that requests take turns to use. */
package dev.fairing.core.memory;
