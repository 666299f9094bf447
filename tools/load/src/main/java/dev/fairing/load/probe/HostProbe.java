package dev.fairing.load.probe;

import dev.fairing.load.run.Gauge;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.TickType;
import oshi.hardware.GlobalMemory;
import oshi.hardware.HWDiskStore;
import oshi.hardware.HardwareAbstractionLayer;
import oshi.hardware.NetworkIF;

/** The machine that the generator runs on. */
public final class HostProbe implements Probe {
    private final HardwareAbstractionLayer hardware = new SystemInfo().getHardware();
    private final List<HWDiskStore> disks = hardware.getDiskStores();
    private final Rates rates = new Rates();
    private final @Nullable NetworkIF network;

    public HostProbe(InetSocketAddress server) {
        network = interfaceTo(server);
    }

    /** Null for a server on this machine, as loopback has no speed and carries other programs' traffic. */
    private @Nullable NetworkIF interfaceTo(InetSocketAddress server) {
        // Connecting a datagram socket only asks for the route, and sends nothing.
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(server);
            InetAddress local = socket.getLocalAddress();
            NetworkInterface route = NetworkInterface.getByInetAddress(local);
            if (route == null || route.isLoopback() || local.equals(server.getAddress())) {
                return null;
            }
            return hardware.getNetworkIFs(true).stream()
                    .filter(each -> each.getName().equals(route.getName()))
                    .findFirst()
                    .orElse(null);
        } catch (SocketException noRoute) {
            return null;
        }
    }

    @Override
    public void read(Readings into) {
        rates.nextTurn(System.nanoTime());
        CentralProcessor processor = hardware.getProcessor();
        long[] ticks = processor.getSystemCpuLoadTicks();
        double all = rates.perSecond("all", Arrays.stream(ticks).sum());
        double idle = rates.perSecond("idle", ticks[TickType.IDLE.getIndex()] + ticks[TickType.IOWAIT.getIndex()]);
        into.put(Gauge.HOST_CPU, 1 - idle / all);
        into.put(Gauge.HOST_STEAL, rates.perSecond("steal", ticks[TickType.STEAL.getIndex()]) / all);
        into.put(Gauge.HOST_CORE_LIMIT, processor.getLogicalProcessorCount());
        GlobalMemory memory = hardware.getMemory();
        into.put(Gauge.HOST_MEMORY, 1 - (double) memory.getAvailable() / (double) memory.getTotal());
        into.put(
                Gauge.HOST_DISK,
                Rates.most(disks.stream()
                        .filter(HWDiskStore::updateAttributes)
                        .mapToDouble(disk -> rates.perSecond("disk " + disk.getName(), disk.getTransferTime()) / 1e3)));
        if (network != null && network.updateAttributes()) {
            into.put(
                    Gauge.HOST_NETWORK_BITS,
                    8
                            * Math.max(
                                    rates.perSecond("in", network.getBytesRecv()),
                                    rates.perSecond("out", network.getBytesSent())));
            into.put(Gauge.HOST_LINK_BITS, network.getSpeed() > 0 ? (double) network.getSpeed() : Double.NaN);
        }
    }
}
