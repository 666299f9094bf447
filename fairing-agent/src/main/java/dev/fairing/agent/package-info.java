/** The entry of the Java agent, which is all of it that joins a JVM's class path. */
package dev.fairing.agent;
