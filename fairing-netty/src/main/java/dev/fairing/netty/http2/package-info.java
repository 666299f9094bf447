/** Serves the streams of an HTTP/2 connection, which Netty frames. */
package dev.fairing.netty.http2;
