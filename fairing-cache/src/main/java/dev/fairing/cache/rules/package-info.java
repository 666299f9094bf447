/** What the user has asked of the reply cache, and what a method declares that it reads. All of it is read at start-up. */
package dev.fairing.cache.rules;
