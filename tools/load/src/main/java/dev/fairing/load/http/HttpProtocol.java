package dev.fairing.load.http;

import dev.fairing.load.generator.Protocol;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;

/** HTTP/1.1 or HTTP/2, plain or over TLS. */
public final class HttpProtocol implements Protocol {
    private final Endpoint endpoint;
    private final Deck deck;
    private final int streams;

    /**
     * The client must already {@link Client#use} the values of the mix.
     *
     * @param streams requests at once on an HTTP/2 connection, or 0 for HTTP/1.1
     */
    public HttpProtocol(Client client, Mix mix, int streams) {
        this.deck = new Deck(mix, client);
        this.streams = streams;
        this.endpoint = new Endpoint(
                client.url(),
                client.trust(),
                streams > 0 ? ApplicationProtocolNames.HTTP_2 : ApplicationProtocolNames.HTTP_1_1);
    }

    /** One request, with no other headers and the JDK's trust. */
    public static HttpProtocol of(Url url, Request request, int streams) {
        return new HttpProtocol(
                new Client(url, new Client.Settings(Endpoint.Trust.JDK, List.of(), 10)), Mix.of(request), streams);
    }

    @Override
    public List<String> entries() {
        return deck.names;
    }

    @Override
    public String name() {
        return endpoint.describe(streams > 0 ? "HTTP/2" : "HTTP/1.1");
    }

    @Override
    public List<InetSocketAddress> addresses() {
        return endpoint.addresses();
    }

    @Override
    public void install(Channel channel, Greeter greeter) {
        endpoint.open(channel, greeter::refused, () -> {
            if (streams > 0) {
                new Http2Wire(channel, deck, greeter, streams).install();
            } else {
                new Http1Wire(channel, deck, greeter).install();
            }
        });
    }

    @Override
    public Protocol rehearsal(InetSocketAddress standIn) {
        return HttpProtocol.of(
                Url.parse(NetUtil.toSocketAddressString(standIn)),
                new Request("GET", "/", List.of(), new byte[0]),
                streams > 0 ? 4 : 0);
    }

    @Override
    public void standIn(Channel accepted) {
        if (streams > 0) {
            accepted.pipeline().addLast(Http2FrameCodecBuilder.forServer().build());
        }
        accepted.pipeline().addLast(new HttpStandIn());
    }
}
