/** The contract between the engine and a transport: one request and its reply. */
package dev.fairing.core.exchange;
