/** What to send: the requests of a mix file, an access log or an OpenAPI document. Each becomes an {@link dev.fairing.load.mix.Entry}, from which a request is made for a given server. */
package dev.fairing.load.mix;
