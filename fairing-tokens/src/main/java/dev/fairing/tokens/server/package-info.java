/** The TCP server: its port, and one object for each connection. */
package dev.fairing.tokens.server;
