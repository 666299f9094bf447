package dev.fairing.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxyMessage;
import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxySSLTLV;
import dev.fairing.shaded.io.netty.handler.codec.haproxy.HAProxyTLV;
import org.jspecify.annotations.Nullable;

/**
 * The TLS connection that a client has with a load balancer, as a PROXY header of version 2 describes it.
 *
 * @param cipher null if the header names none
 */
public record ProxiedTls(@Nullable String cipher) {
    private static final byte CIPHER_FIELD = 0x23;

    /** Null unless the header says that the client has used TLS. */
    public static @Nullable ProxiedTls of(HAProxyMessage header) {
        for (HAProxyTLV field : header.tlvs()) {
            if (field instanceof HAProxySSLTLV tls && tls.client() != 0) {
                return new ProxiedTls(tls.encapsulatedTLVs().stream()
                        .filter(part -> part.typeByteValue() == CIPHER_FIELD)
                        .map(part -> part.content().toString(US_ASCII))
                        .findFirst()
                        .orElse(null));
            }
        }
        return null;
    }
}
