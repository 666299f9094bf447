package dev.fairing.requests.address;

import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolConfig;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.shaded.io.netty.handler.ssl.SslContextBuilder;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Where a URL's server is, and the TLS handshake if it has one. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Endpoint {
    /**
     * Whom to trust.
     *
     * @param insecure whether any certificate will do
     * @param authorities a PEM file of the certificates to trust in place of the JDK's
     */
    public record Trust(boolean insecure, @Nullable Path authorities) {
        public static final Trust JDK = new Trust(false, null);
    }

    private final Url url;
    private final List<InetSocketAddress> addresses;
    private final @Nullable String alpn;
    private final @Nullable SslContext tls;

    /** The last argument is the protocol to ask for by ALPN, if any. */
    public Endpoint(Url url, Trust trust, @Nullable String alpn) {
        this.url = url;
        this.alpn = alpn;
        this.tls = url.secure() ? tls(trust, alpn) : null;
        this.addresses = Addresses.of(url);
    }

    private static SslContext tls(Trust trust, @Nullable String alpn) {
        try {
            SslContextBuilder builder =
                    SslContextBuilder.forClient().endpointIdentificationAlgorithm(trust.insecure ? null : "HTTPS");
            if (alpn != null) {
                builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        alpn));
            }
            if (trust.insecure) {
                builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
            } else if (trust.authorities != null) {
                builder.trustManager(trust.authorities.toFile());
            }
            return builder.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new ToolException(
                    "Cannot set up TLS" + (trust.authorities == null ? "" : " from " + trust.authorities), e);
        }
    }

    /** Those of the server's addresses that answered. */
    public List<InetSocketAddress> addresses() {
        return addresses;
    }

    /** A protocol's name, as it is spoken here. */
    public String describe(String protocol) {
        return tls == null ? protocol : protocol + " over TLS";
    }

    /** Runs the last argument once the protocol's own handlers can be added, or says why not and closes the channel. */
    public void open(Channel channel, Consumer<String> refused, Runnable speak) {
        if (tls == null) {
            speak.run();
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
                refused.accept(refusal(handshake.cause()));
                channel.close();
            } else if (ApplicationProtocolNames.HTTP_2.equals(alpn)
                    && !ApplicationProtocolNames.HTTP_2.equals(handler.applicationProtocol())) {
                refused.accept("the server does not offer HTTP/2");
                channel.close();
            } else {
                channel.pipeline().remove(quiet);
                speak.run();
            }
        });
    }

    private static String refusal(Throwable failure) {
        if (failure instanceof dev.fairing.shaded.io.netty.handler.ssl.NotSslRecordException) {
            return "the server does not speak TLS on this port";
        }
        return "TLS failed: " + ToolException.reason(failure)
                + (failure.getCause() instanceof java.security.cert.CertificateException
                        ? " (see --cacert and --insecure)"
                        : "");
    }
}
