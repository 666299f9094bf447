/** One view: the checks of its key and JSON, its projections, its compressed forms, and the preconditions of a write. */
package dev.fairing.views.document;
