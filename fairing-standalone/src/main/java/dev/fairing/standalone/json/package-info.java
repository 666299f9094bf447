/** Reads and writes JSON with Jackson, and makes the mapper that serves unless the application gives its own. */
package dev.fairing.standalone.json;
