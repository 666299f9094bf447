/** How the tools speak to a user: figures, errors, and reports as text or as a page. */
package dev.fairing.reports;
