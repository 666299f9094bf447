/** The life of one request, whatever its protocol: its head, its body, its reply, and the event loop that owns them. */
package dev.fairing.netty.request;
