package dev.fairing.load.http;

import dev.fairing.load.address.Endpoint;
import dev.fairing.load.address.Url;
import dev.fairing.load.generator.Protocol;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;

/** HTTP/1.1 or HTTP/2, plain or over TLS. */
public final class HttpProtocol implements Protocol {
    /**
     * How to speak to the server.
     *
     * @param streams requests at once on an HTTP/2 connection, or 0 for HTTP/1.1
     */
    public record Options(int streams, Endpoint.Trust trust) {}

    private final Endpoint endpoint;
    private final Mix mix;
    private final int streams;

    public HttpProtocol(Url url, List<Request> requests, Options options) {
        this.mix = new Mix(requests, url);
        this.streams = options.streams;
        this.endpoint = new Endpoint(
                url, options.trust, streams > 0 ? ApplicationProtocolNames.HTTP_2 : ApplicationProtocolNames.HTTP_1_1);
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
                new Http2Wire(channel, mix, greeter, streams).install();
            } else {
                new Http1Wire(channel, mix, greeter).install();
            }
        });
    }

    @Override
    public Protocol rehearsal(InetSocketAddress standIn) {
        return new HttpProtocol(
                Url.parse(NetUtil.toSocketAddressString(standIn)),
                List.of(new Request("GET", "/", List.of(), new byte[0], 1)),
                new Options(streams > 0 ? 4 : 0, Endpoint.Trust.JDK));
    }

    @Override
    public void standIn(Channel accepted) {
        if (streams > 0) {
            accepted.pipeline().addLast(Http2FrameCodecBuilder.forServer().build());
        }
        accepted.pipeline().addLast(new HttpStandIn());
    }
}
