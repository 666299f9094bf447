package dev.fairing.netty.vitals;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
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
        List<String> memory = words(Path.of("/proc/meminfo"));
        int total = memory.indexOf("MemTotal:");
        int available = memory.indexOf("MemAvailable:");
        if (total >= 0 && available >= 0) {
            page.put(
                    "hostMemory",
                    1 - Double.parseDouble(memory.get(available + 1)) / Double.parseDouble(memory.get(total + 1)));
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
        for (String name : requireNonNullElse(new File(folder).list(), new String[0])) {
            if (PLAIN_NAME.matcher(name).matches()) {
                devices.put(name, reader.apply(Path.of(folder, name)));
            }
        }
        return devices;
    }

    private static long number(Path file, int index) {
        List<String> words = words(file);
        return index < words.size() && words.get(index).matches("\\d{1,18}") ? Long.parseLong(words.get(index)) : -1;
    }

    private static List<String> words(Path file) {
        try {
            return List.of(Files.readString(file).strip().split("\\s+", -1));
        } catch (IOException notOnThisSystem) {
            return List.of();
        }
    }
}
