/** Headers and entity providers, as both requests and replies use them. */
package dev.fairing.standalone.message;
