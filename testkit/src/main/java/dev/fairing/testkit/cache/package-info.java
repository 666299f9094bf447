/** What the reply cache must do in every host. */
package dev.fairing.testkit.cache;
