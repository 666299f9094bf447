/** The API of the token service: a {@link dev.fairing.tokens.TokenService}, the server and the resource that stand in front of it, and a client. The packages below are internal. */
package dev.fairing.tokens;
