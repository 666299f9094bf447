/** Dropwizard's request log. Fairing formats the lines that it can reproduce exactly, and leaves the rest to Logback. */
package dev.fairing.dropwizard.requestlog;
