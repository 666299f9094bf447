/** The messages of tokens.proto, their framing, and their translation to commands and answers. */
package dev.fairing.tokens.wire;
