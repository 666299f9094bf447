/** The optional steps that see a request before the engine does: who a proxy says that the client is, the request's id, and its span. */
package dev.fairing.standalone.reception;
