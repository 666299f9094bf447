package dev.fairing.standalone.reception;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.netty.request.Reception;
import dev.fairing.netty.request.Visit;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Believes what trusted proxies say of a request. Each proxy adds to the end of a header, and whatever comes before that
 * may be the client's invention, so the lists are read from their end.
 */
public final class Forwarding implements Reception {
    public static final String FOR = "X-Forwarded-For";
    public static final String PROTO = "X-Forwarded-Proto";

    private static final String HOST = "X-Forwarded-Host";
    private static final String PORT = "X-Forwarded-Port";
    private static final String STANDARD = "Forwarded";
    private static final List<String> KNOWN = List.of(FOR, PROTO, HOST, PORT, STANDARD);
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):[^:]+");
    private static final Pattern PORT_NUMBER = Pattern.compile("[1-9]\\d{0,4}");

    private final Networks proxies;
    private final Set<String> headers;

    /** @param headers from {@link #named} */
    public Forwarding(Networks proxies, Set<String> headers) {
        this.proxies = proxies;
        this.headers = headers;
    }

    /** Checks the user's choice of headers, and spells them in one way. */
    public static Set<String> named(String... names) {
        Set<String> headers = Stream.of(names)
                .map(name -> KNOWN.stream()
                        .filter(name.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "'" + name + "' is no forwarded header. Choose from " + String.join(", ", KNOWN))))
                .collect(Collectors.toSet());
        if (headers.contains(STANDARD) && headers.size() > 1) {
            throw new IllegalArgumentException(
                    "Forwarded does not go with the X-Forwarded headers, as a client could send the kind that your proxy does not. Choose one kind");
        }
        return headers;
    }

    @Override
    public void receive(WireExchange exchange, Visit visit) {
        if (!proxies.contains(exchange.peer().remote().getAddress())) {
            return;
        }
        if (headers.contains(STANDARD)) {
            List<String> hops = values(exchange, STANDARD);
            int own = firstTrustedHop(hops, hop -> parameter(hop, "for"));
            if (own >= 0) {
                String hop = hops.get(own);
                visit.forwarded(
                        text(addressOf(parameter(hop, "for"))),
                        schemeOf(parameter(hop, "proto")),
                        parameter(hop, "host"));
            }
            return;
        }
        List<String> clients = values(exchange, FOR);
        int own = firstTrustedHop(clients, hop -> hop);
        int trustedHops = clients.size() - own;
        String scheme = schemeOf(ofFirstProxy(exchange, PROTO, trustedHops));
        visit.forwarded(
                own < 0 ? null : text(addressOf(clients.get(own))),
                scheme,
                authorityOf(exchange, requireNonNullElse(scheme, exchange.scheme()), trustedHops));
    }

    /** The earliest hop that a trusted proxy wrote: the last whose sender is not a trusted proxy too. -1 if there is none. */
    private int firstTrustedHop(List<String> hops, UnaryOperator<String> senderOf) {
        int hop = hops.size() - 1;
        while (hop > 0) {
            InetAddress sender = addressOf(senderOf.apply(hops.get(hop)));
            if (sender == null || !proxies.contains(sender)) {
                break;
            }
            hop--;
        }
        return hop;
    }

    /** Quotes are not heeded, so that a client's open one cannot swallow what a proxy adds. No valid value has a comma. */
    private List<String> values(WireExchange exchange, String header) {
        List<String> values = new ArrayList<>();
        for (String line : headers.contains(header) ? exchange.headers(header) : List.<String>of()) {
            for (String value : line.split(",", -1)) {
                values.add(value.strip());
            }
        }
        return values;
    }

    /**
     * What the trusted proxy nearest to the client has said. Each of the trusted proxies has added at most one value, so
     * any before that many are the client's own.
     */
    private String ofFirstProxy(WireExchange exchange, String header, int trustedHops) {
        List<String> values = values(exchange, header);
        return values.isEmpty() ? "" : values.get(Math.max(0, values.size() - trustedHops));
    }

    private static String parameter(String hop, String name) {
        for (String pair : hop.split(";", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && parts[0].strip().equalsIgnoreCase(name)) {
                return parts[1].strip().replace("\"", "");
            }
        }
        return "";
    }

    private static @Nullable InetAddress addressOf(String node) {
        return node.isEmpty() ? null : NetUtil.createInetAddressFromIpAddressString(withoutPort(node));
    }

    private static String withoutPort(String authority) {
        Matcher parts = WITH_PORT.matcher(authority);
        return parts.matches() ? parts.group(1) : authority;
    }

    private static @Nullable String text(@Nullable InetAddress address) {
        return address == null ? null : NetUtil.toAddressString(address);
    }

    private static @Nullable String schemeOf(String named) {
        return named.equalsIgnoreCase("https") ? "https" : named.equalsIgnoreCase("http") ? "http" : null;
    }

    private String authorityOf(WireExchange exchange, String scheme, int trustedHops) {
        String host = ofFirstProxy(exchange, HOST, trustedHops);
        String port = ofFirstProxy(exchange, PORT, trustedHops);
        if (port.isEmpty() || !PORT_NUMBER.matcher(port).matches()) {
            return host;
        }
        return withoutPort(host.isEmpty() ? exchange.authority() : host)
                + (port.equals(scheme.equals("https") ? "443" : "80") ? "" : ":" + port);
    }
}
