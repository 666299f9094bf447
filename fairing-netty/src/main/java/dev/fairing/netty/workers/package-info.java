/** The threads on which resources may block. */
package dev.fairing.netty.workers;
