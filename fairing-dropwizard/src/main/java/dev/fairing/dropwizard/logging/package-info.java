/** Makes the lines that Logback writes cheaper, by having it write several at a time. */
package dev.fairing.dropwizard.logging;
