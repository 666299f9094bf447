/** Server-sent events. */
package dev.fairing.standalone.events;
