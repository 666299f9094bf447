/** What can be asked of a stock and what it answers, and how both are written as JSON and into the change log. */
package dev.fairing.tokens.stock;
