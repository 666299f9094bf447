/** The figures of a running server that the load tool samples. */
package dev.fairing.netty.vitals;
