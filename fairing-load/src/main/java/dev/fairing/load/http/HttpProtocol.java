package dev.fairing.load.http;

import dev.fairing.load.generator.Protocol;
import dev.fairing.load.run.LoadException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 or HTTP/2, plain or over TLS. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpProtocol implements Protocol {
    /**
     * How to speak to the server.
     *
     * @param streams requests at once on an HTTP/2 connection, or 0 for HTTP/1.1
     * @param insecure whether any certificate will do
     * @param authorities a PEM file of the certificates to trust in place of the JDK's
     */
    public record Options(
            int streams, boolean insecure, @Nullable Path authorities) {}

    private final Url url;
    private final InetSocketAddress address;
    private final Mix mix;
    private final int streams;
    private final @Nullable SslContext tls;

    public HttpProtocol(Url url, List<Request> requests, Options options) {
        this.url = url;
        this.mix = new Mix(requests, url);
        this.streams = options.streams;
        this.tls = url.secure() ? tls(options) : null;
        try {
            this.address = new InetSocketAddress(InetAddress.getAllByName(url.host())[0], url.port());
        } catch (UnknownHostException e) {
            throw new LoadException("Cannot find the host " + url.host() + ".");
        }
    }

    private static SslContext tls(Options options) {
        try {
            SslContextBuilder builder = SslContextBuilder.forClient()
                    .endpointIdentificationAlgorithm(options.insecure ? null : "HTTPS")
                    .applicationProtocolConfig(new ApplicationProtocolConfig(
                            ApplicationProtocolConfig.Protocol.ALPN,
                            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                            options.streams > 0 ? ApplicationProtocolNames.HTTP_2 : ApplicationProtocolNames.HTTP_1_1));
            if (options.insecure) {
                builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
            } else if (options.authorities != null) {
                builder.trustManager(options.authorities.toFile());
            }
            return builder.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new LoadException(
                    "Cannot set up TLS" + (options.authorities == null ? "" : " from " + options.authorities), e);
        }
    }

    @Override
    public String name() {
        return (streams > 0 ? "HTTP/2" : "HTTP/1.1") + (tls == null ? "" : " over TLS");
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void install(Channel channel, Greeter greeter) {
        if (tls == null) {
            speak(channel, greeter);
            return;
        }
        SslHandler handler = tls.newHandler(channel.alloc(), url.host(), url.port());
        handler.setHandshakeTimeoutMillis(0);
        ChannelHandler quiet = new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable reportedByTheHandshake) {
                context.close();
            }
        };
        channel.pipeline().addLast(handler, quiet);
        handler.handshakeFuture().addListener(handshake -> {
            if (!handshake.isSuccess()) {
                greeter.refused(refusal(handshake.cause()));
                channel.close();
            } else if (streams > 0 && !ApplicationProtocolNames.HTTP_2.equals(handler.applicationProtocol())) {
                greeter.refused("the server does not offer HTTP/2");
                channel.close();
            } else {
                channel.pipeline().remove(quiet);
                speak(channel, greeter);
            }
        });
    }

    private static String refusal(Throwable failure) {
        if (failure instanceof io.netty.handler.ssl.NotSslRecordException) {
            return "the server does not speak TLS on this port";
        }
        return "TLS failed: " + LoadException.reason(failure)
                + (failure.getCause() instanceof java.security.cert.CertificateException
                        ? " (see --cacert and --insecure)"
                        : "");
    }

    private void speak(Channel channel, Greeter greeter) {
        if (streams > 0) {
            new Http2Wire(channel, mix, greeter, streams).install();
        } else {
            new Http1Wire(channel, mix, greeter).install();
        }
    }
}
