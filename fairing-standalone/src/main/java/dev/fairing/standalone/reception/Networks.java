package dev.fairing.standalone.reception;

import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A set of IP addresses, given as single ones or as ranges such as {@code 10.0.0.0/8}. No name is ever looked up. */
public final class Networks {
    @SuppressWarnings("ArrayRecordComponent")
    private record Range(byte[] first, int bits) {
        boolean contains(byte[] address) {
            if (address.length != first.length || !Arrays.equals(address, 0, bits / 8, first, 0, bits / 8)) {
                return false;
            }
            return bits % 8 == 0 || ((address[bits / 8] ^ first[bits / 8]) & 0xff) >> (8 - bits % 8) == 0;
        }
    }

    private final List<Range> ranges;

    public Networks(String... written) {
        if (written.length == 0) {
            throw new IllegalArgumentException("trustedProxies needs at least one address");
        }
        ranges = Stream.of(written).map(Networks::rangeOf).toList();
    }

    private static Range rangeOf(String written) {
        String[] parts = written.strip().split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        int most = address == null ? -1 : 8 * address.getAddress().length;
        int bits = parts.length == 1 ? most : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : -1;
        if (address == null || bits < 0 || bits > most) {
            throw new IllegalArgumentException(
                    "'" + written + "' cannot be a trusted proxy. Give an IP address, or a range such as 10.0.0.0/8");
        }
        return new Range(address.getAddress(), bits);
    }

    public boolean contains(InetAddress address) {
        byte[] bytes = address.getAddress();
        for (Range range : ranges) {
            if (range.contains(bytes)) {
                return true;
            }
        }
        return false;
    }
}
