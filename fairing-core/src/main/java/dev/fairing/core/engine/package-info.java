/** Runs one request through filters, the resource method and the reply, in order and on the right threads. A host supplies the parts. */
package dev.fairing.core.engine;
