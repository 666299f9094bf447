package dev.fairing.netty.vitals;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The host's network, disks and memory, as Linux tells them. A library for this would put JNA into every service. */
final class LinuxHost {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.@:-]+");
    /** In a disk's stat file, the milliseconds in which it had work. */
    private static final int IO_TICKS = 9;

    private LinuxHost() {}

    /** Adds nothing that cannot be read. */
    static void addTo(Map<String, Object> page) {
        page.put("networks", each("/sys/class/net", LinuxHost::network));
        page.put("diskBusyMillis", each("/sys/block", disk -> Math.max(0, number(disk.resolve("stat"), IO_TICKS))));
        List<String> memory = KernelFiles.words(Path.of("/proc/meminfo"));
        long total = KernelFiles.numberAfter(memory, "MemTotal:");
        long available = KernelFiles.numberAfter(memory, "MemAvailable:");
        if (total > 0 && available >= 0) {
            page.put("hostMemory", 1 - (double) available / (double) total);
        }
    }

    private static Object network(Path device) {
        return new TreeMap<>(Map.of(
                "bytesIn", number(device.resolve("statistics/rx_bytes"), 0),
                "bytesOut", number(device.resolve("statistics/tx_bytes"), 0),
                "linkBits", Math.max(0, number(device.resolve("speed"), 0)) * 1_000_000));
    }

    private static Map<String, Object> each(String folder, Function<Path, Object> reader) {
        Map<String, Object> devices = new TreeMap<>();
        for (String name : KernelFiles.namesIn(Path.of(folder))) {
            if (PLAIN_NAME.matcher(name).matches()) {
                devices.put(name, reader.apply(Path.of(folder, name)));
            }
        }
        return devices;
    }

    private static long number(Path file, int index) {
        return KernelFiles.number(KernelFiles.words(file), index);
    }
}
