/** Formats a line for each request, and writes the lines in batches. */
package dev.fairing.netty.accesslog;
