package dev.fairing.load.run;

import java.util.List;

/**
 * Where a JVM's CPU went.
 *
 * @param samples how often a thread was seen running Java code
 * @param kernelShare the part of all the process's CPU that was in the kernel, which the samples do not see
 * @param layers the largest first
 */
public record Profile(long samples, double kernelShare, List<Share> layers) {
    /** One layer, and the method of it that was seen most. */
    public record Share(String layer, double share, String hottest) {}
}
