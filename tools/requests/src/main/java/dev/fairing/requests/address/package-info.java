/** Where a server is, and how to connect to it. */
package dev.fairing.requests.address;
