package dev.fairing.netty.vitals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The limit that a container, or any Linux control group, puts on a process's CPU. The kernel grants the quota for each
 * period of about 100 ms, and stops the process for the rest of a period in which it has used that up.
 *
 * @param cores the quota. The JVM's own count of processors rounds it up
 * @param periods the periods so far in which the group ran
 * @param throttledPeriods those of them in which it was stopped
 */
public record CpuQuota(double cores, long periods, long throttledPeriods) {
    /** Empty if the process has no quota. */
    public static Optional<CpuQuota> of(long pid) {
        return read(Path.of("/proc/" + pid + "/cgroup"), Path.of("/sys/fs/cgroup"));
    }

    /**
     * The tightest quota of the process's group and its parents. Going up also finds the group of a container in which
     * it is mounted as the root, while its name is still the one that it has outside.
     */
    static Optional<CpuQuota> read(Path memberships, Path mount) {
        List<CpuQuota> quotas = new ArrayList<>();
        for (String line : KernelFiles.text(memberships).lines().toList()) {
            String[] fields = line.split(":", 3);
            boolean version2 = fields[1].isEmpty();
            if (version2 || List.of(fields[1].split(",", -1)).contains("cpu")) {
                Path root = version2 ? mount : mount.resolve("cpu");
                for (Path group = root.resolve(fields[2].substring(1)).normalize();
                        group != null && group.startsWith(root);
                        group = group.getParent()) {
                    ofGroup(group, version2).ifPresent(quotas::add);
                }
            }
        }
        return quotas.stream().min(Comparator.comparingDouble(CpuQuota::cores));
    }

    private static Optional<CpuQuota> ofGroup(Path group, boolean version2) {
        List<String> limit = version2
                ? KernelFiles.words(group.resolve("cpu.max"))
                : List.of(
                        KernelFiles.text(group.resolve("cpu.cfs_quota_us")),
                        KernelFiles.text(group.resolve("cpu.cfs_period_us")));
        long quota = KernelFiles.number(limit, 0);
        long period = KernelFiles.number(limit, 1);
        if (quota <= 0 || period <= 0) {
            return Optional.empty();
        }
        List<String> counters = KernelFiles.words(group.resolve("cpu.stat"));
        return Optional.of(new CpuQuota(
                (double) quota / (double) period,
                KernelFiles.numberAfter(counters, "nr_periods"),
                KernelFiles.numberAfter(counters, "nr_throttled")));
    }
}
