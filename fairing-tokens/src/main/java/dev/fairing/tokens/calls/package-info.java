/** Requests in flight, in a service or a client: their limit, their deadlines, and the store that runs them. */
package dev.fairing.tokens.calls;
