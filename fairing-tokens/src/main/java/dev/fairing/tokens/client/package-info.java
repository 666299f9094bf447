/** The client of the TCP server: its connection, and its retries on other servers. */
package dev.fairing.tokens.client;
