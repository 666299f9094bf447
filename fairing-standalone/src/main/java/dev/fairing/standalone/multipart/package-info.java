/** Multipart bodies, read and written. */
package dev.fairing.standalone.multipart;
