/** Finds what a JVM's CPU goes to, with the time in native code and in the kernel. */
package dev.fairing.trial.profile;
