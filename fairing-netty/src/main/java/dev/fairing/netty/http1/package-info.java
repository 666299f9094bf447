/** Parses and frames HTTP/1.1, and serves the requests of a connection in order. */
package dev.fairing.netty.http1;
