/** A reply as filters see it, and the choice of its media type and writer. */
package dev.fairing.standalone.response;
