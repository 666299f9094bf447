/** Sends single requests, and keeps their whole replies. */
package dev.fairing.requests.client;
