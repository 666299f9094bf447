/** What every source of requests gives: entries, their values and checks, and the secrets that no report may show. */
package dev.fairing.requests;
