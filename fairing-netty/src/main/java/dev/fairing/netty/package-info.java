/** What every part of the HTTP server uses: its limits, its keys, the kind of socket, and the two ends of a connection. */
package dev.fairing.netty;
