/** Reads text, YAML and JSON as people save them. */
package dev.fairing.requests.files;
