package dev.fairing.load.generator;

import dev.fairing.shaded.io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.List;

/** What the generator speaks to a server. Any event loop may call it. */
public interface Protocol {
    /** Such as "HTTP/2 over TLS". */
    String name();

    /** Connections go to each of these in turn. */
    List<InetSocketAddress> addresses();

    /** The names under which requests are timed apart, or none. See {@link Shot#drawn}. */
    default List<String> entries() {
        return List.of();
    }

    /** Adds the handlers of a new connection. They report once to the greeter, or close the channel. */
    void install(Channel channel, Greeter greeter);

    /** The same protocol on a plain connection to a {@link #standIn}. */
    Protocol rehearsal(InetSocketAddress standIn);

    /** Adds the handlers that answer a {@link #rehearsal}, with as little code to compile as can be. */
    void standIn(Channel accepted);

    /** Hears how a connection's handshake went, on its event loop. */
    interface Greeter {
        /** The connection can now carry so many requests at once. */
        void ready(Wire wire, int slots);

        void refused(String cause);
    }
}
