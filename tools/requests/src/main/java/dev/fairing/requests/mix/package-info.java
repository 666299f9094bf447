/** Reads a mix, which is a list of requests that a user has written. */
package dev.fairing.requests.mix;
