/** Sends the same requests to two servers, and tells a difference in their replies from noise. */
package dev.fairing.verify;
