/** The registered features, filters, readers, writers and mappers, and the choice among them. */
package dev.fairing.standalone.providers;
