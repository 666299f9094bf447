package dev.fairing.netty.vitals;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuQuotaTest {
    @TempDir
    Path mount;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(mount.resolve(file).getParent());
        Files.writeString(mount.resolve(file), text + "\n");
    }

    private Optional<CpuQuota> read(String memberships) throws IOException {
        write("self", memberships);
        return CpuQuota.read(mount.resolve("self"), mount);
    }

    @Test
    void theTightestQuotaAboveAProcessCounts() throws IOException {
        write("pod/service/cpu.max", "max 100000");
        write("pod/cpu.max", "50000 100000");
        write("pod/cpu.stat", "usage_usec 9\nnr_periods 40\nnr_throttled 30");
        write("cpu.max", "400000 100000");
        assertThat(read("0::/pod/service")).contains(new CpuQuota(0.5, 40, 30));
    }

    @Test
    void aContainerOfTheOlderKindFindsItsGroupAtTheRoot() throws IOException {
        write("cpu/cpu.cfs_quota_us", "150000");
        write("cpu/cpu.cfs_period_us", "100000");
        write("cpu/cpu.stat", "nr_periods 7\nnr_throttled 0");
        assertThat(read("5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n0::/")).contains(new CpuQuota(1.5, 7, 0));
        write("cpu/cpu.cfs_quota_us", "-1");
        assertThat(read("4:cpu,cpuacct:/docker/abc")).isEmpty();
    }

    @Test
    void aSystemWithoutControlGroupsHasNoQuota() {
        assertThat(CpuQuota.read(mount.resolve("absent"), mount)).isEmpty();
    }
}
