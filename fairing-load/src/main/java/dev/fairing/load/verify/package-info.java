/** Compares the replies of two servers, a baseline and a candidate. {@link dev.fairing.load.verify.Verifier} sends the requests. Noise is whatever differs between the baseline's own replies to one request, and is no difference. */
package dev.fairing.load.verify;
