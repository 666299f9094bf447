package dev.fairing.netty;

import dev.fairing.shaded.io.netty.handler.codec.http2.Http2SecurityUtil;
import dev.fairing.shaded.io.netty.handler.ssl.ClientAuth;
import dev.fairing.shaded.io.netty.handler.ssl.SslContextBuilder;
import dev.fairing.shaded.io.netty.handler.ssl.SslProvider;
import dev.fairing.shaded.io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * The key and certificates with which a server speaks TLS 1.2 and 1.3. Immutable. Files are read when it is made,
 * and again within a second or so whenever they change. If the new ones cannot be used, the old ones stay.
 *
 * <pre>{@code
 * Tls.fromPem(Path.of("fullchain.pem"), Path.of("privkey.pem")).requireClientCertificates(Path.of("clients.pem"))
 * }</pre>
 */
public final class Tls {
    private final List<Path> files;
    private final Supplier<SslContextBuilder> identity;
    private final Supplier<SSLEngine> engines;
    private final boolean asksClients;

    private Tls(
            List<Path> files, Supplier<SslContextBuilder> identity, Supplier<SSLEngine> engines, boolean asksClients) {
        this.files = files;
        this.identity = identity;
        this.engines = engines;
        this.asksClients = asksClients;
    }

    /**
     * From a certificate chain, the server's own first, and an unencrypted PKCS #8 key.
     *
     * @throws IllegalArgumentException naming the file, if one cannot be used
     */
    public static Tls fromPem(Path certificates, Path key) {
        return of(List.of(certificates, key), () -> KeyFiles.fromPem(certificates, key));
    }

    /**
     * From a PKCS #12 or JKS key store whose key has the password of the store.
     *
     * @throws IllegalArgumentException naming the file, if it cannot be used
     */
    public static Tls fromKeyStore(Path file, String password) {
        return of(List.of(file), () -> KeyFiles.fromKeyStore(file, password));
    }

    /** From a context of the application's own, whose trust managers judge client certificates if any are asked for. */
    public static Tls from(SSLContext context, boolean wantClientCertificates, boolean needClientCertificates) {
        Supplier<SSLEngine> engines = () -> {
            SSLEngine engine = context.createSSLEngine();
            engine.setWantClientAuth(wantClientCertificates);
            if (needClientCertificates) {
                engine.setNeedClientAuth(true);
            }
            return engine;
        };
        return new Tls(
                List.of(),
                () -> {
                    throw new IllegalStateException("An SSLContext brings its own trust managers");
                },
                engines,
                wantClientCertificates || needClientCertificates);
    }

    /** Refuses a client unless it has a certificate from one of the authorities in a PEM file. */
    public Tls requireClientCertificates(Path authorities) {
        return asking(ClientAuth.REQUIRE, authorities);
    }

    /** Also serves a client that shows no certificate. */
    public Tls allowClientCertificates(Path authorities) {
        return asking(ClientAuth.OPTIONAL, authorities);
    }

    boolean asksClients() {
        return asksClients;
    }

    public SSLEngine newEngine() {
        return engines.get();
    }

    /** From now on, new connections follow changes of the files. */
    public void watch() {
        if (engines instanceof RenewedKeys keys) {
            keys.watch();
        }
    }

    private static Tls of(List<Path> files, Supplier<SslContextBuilder> identity) {
        return new Tls(files, identity, enginesOf(files, identity), false);
    }

    private Tls asking(ClientAuth mode, Path authorities) {
        List<Path> all = Stream.concat(files.stream(), Stream.of(authorities)).toList();
        return new Tls(
                files,
                identity,
                enginesOf(
                        all, () -> identity.get().clientAuth(mode).trustManager(KeyFiles.certificatesIn(authorities))),
                true);
    }

    private static RenewedKeys enginesOf(List<Path> files, Supplier<SslContextBuilder> builder) {
        return new RenewedKeys(files, () -> {
            SslContextBuilder read = builder.get();
            try {
                // The ciphers that HTTP/2 allows are also the ones to prefer for HTTP/1.1.
                return read.sslProvider(SslProvider.JDK)
                        .ciphers(Http2SecurityUtil.CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
                        .build();
            } catch (IOException | IllegalArgumentException e) {
                throw KeyFiles.unusable(files.get(files.size() - 1), e);
            }
        });
    }
}
