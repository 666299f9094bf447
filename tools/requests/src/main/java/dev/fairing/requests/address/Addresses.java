package dev.fairing.requests.address;

import static java.util.Objects.requireNonNull;

import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds the addresses at which a URL's server answers. */
public final class Addresses {
    private static final int CONNECT_MILLIS = 2_000;
    private static final int MAX_ADDRESSES = 64;

    private Addresses() {}

    /** Never empty. If no address answers, all are returned, so that the attempt to use one reports the cause. */
    public static List<InetSocketAddress> of(Url url) {
        try {
            Stream<InetAddress> named = Stream.of(InetAddress.getAllByName(url.host()));
            // As in curl and browsers, localhost means both loopback addresses, whatever the hosts file says.
            Stream<InetAddress> loopback = url.host().equalsIgnoreCase("localhost")
                    ? Stream.of(NetUtil.LOCALHOST4, NetUtil.LOCALHOST6)
                    : Stream.empty();
            return answering(Stream.concat(named, loopback)
                    .distinct()
                    .limit(MAX_ADDRESSES)
                    .map(address -> new InetSocketAddress(address, url.port()))
                    .toList());
        } catch (UnknownHostException e) {
            throw new ToolException("Cannot find the host " + url.host() + ".");
        }
    }

    private static List<InetSocketAddress> answering(List<InetSocketAddress> all) {
        if (all.size() == 1) {
            return all;
        }
        Map<InetSocketAddress, CompletableFuture<Boolean>> attempts = new HashMap<>();
        all.forEach(address -> attempts.put(
                address, CompletableFuture.supplyAsync(() -> answers(address), task -> new Thread(task).start())));
        List<InetSocketAddress> answering = all.stream()
                .filter(address -> requireNonNull(attempts.get(address)).join())
                .toList();
        return answering.isEmpty() ? all : answering;
    }

    private static boolean answers(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(address, CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
