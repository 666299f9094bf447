package dev.fairing.standalone.linking;

import dev.fairing.cache.routes.RequestFacts;
import dev.fairing.content.stored.Compressor;
import dev.fairing.core.engine.Call;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import java.security.cert.Certificate;
import java.util.List;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** A request to the standalone server, as the reply cache needs it. Nothing stands between the engine and the transport. */
final class WireFacts implements RequestFacts {
    private final WireExchange wire;
    private final long startNanos;

    WireFacts(Call call) {
        this.wire = (WireExchange) call.exchange();
        this.startNanos = ((Matching.Subject) call.session()).startNanos();
    }

    @Override
    public long startNanos() {
        return startNanos;
    }

    @Override
    public String sentUri() {
        return wire.scheme() + "://" + wire.authority() + wire.target();
    }

    @Override
    public void forEachSentHeader(BiConsumer<String, String> action) {
        wire.forEachHeader(action);
    }

    @Override
    public boolean hasBody() {
        return wire.bodyLength() != 0;
    }

    @Override
    public @Nullable Certificate clientCertificate() {
        SslHandler tls = wire.peer().tls();
        if (tls == null || !(tls.engine().getNeedClientAuth() || tls.engine().getWantClientAuth())) {
            return null;
        }
        try {
            return tls.engine().getSession().getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException anonymous) {
            return null;
        }
    }

    @Override
    public String clientAddress() {
        return wire.remoteAddress();
    }

    @Override
    public List<String> outerReplyHeader(String name) {
        return List.of();
    }

    @Override
    public boolean sendsBodyAsWritten() {
        return true;
    }

    @Override
    public @Nullable Compressor compressor() {
        return null;
    }
}
