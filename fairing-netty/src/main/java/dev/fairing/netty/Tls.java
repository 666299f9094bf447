package dev.fairing.netty;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.shaded.io.netty.buffer.ByteBufAllocator;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2SecurityUtil;
import dev.fairing.shaded.io.netty.handler.ssl.ClientAuth;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.shaded.io.netty.handler.ssl.SslContextBuilder;
import dev.fairing.shaded.io.netty.handler.ssl.SslProvider;
import dev.fairing.shaded.io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * The key and certificates with which a server speaks TLS 1.2 and 1.3. Immutable. Files are read when it is made.
 *
 * <pre>{@code
 * Tls.fromPem(Path.of("fullchain.pem"), Path.of("privkey.pem")).requireClientCertificates(Path.of("clients.pem"))
 * }</pre>
 */
public final class Tls {
    private final Supplier<SslContextBuilder> identity;
    private final Supplier<SSLEngine> engines;
    private final boolean asksClients;

    private Tls(Supplier<SslContextBuilder> identity, Supplier<SSLEngine> engines, boolean asksClients) {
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
        byte[] chain = read(certificates);
        byte[] secret = read(key);
        certificatesIn(certificates, chain);
        String text = new String(secret, US_ASCII);
        if (!text.contains("BEGIN PRIVATE KEY")) {
            throw new IllegalArgumentException(
                    key
                            + " holds no unencrypted PKCS #8 key. Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        return of(
                () -> SslContextBuilder.forServer(new ByteArrayInputStream(chain), new ByteArrayInputStream(secret)),
                key);
    }

    /**
     * From a PKCS #12 or JKS key store whose key has the password of the store.
     *
     * @throws IllegalArgumentException naming the file, if it cannot be used
     */
    public static Tls fromKeyStore(Path file, String password) {
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw new GeneralSecurityException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password.toCharArray());
            return of(() -> SslContextBuilder.forServer(keys), file);
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(file, e);
        }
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

    SSLEngine newEngine() {
        return engines.get();
    }

    private static Tls of(Supplier<SslContextBuilder> identity, Path source) {
        return new Tls(identity, build(identity, source), false);
    }

    private Tls asking(ClientAuth mode, Path authorities) {
        List<X509Certificate> trusted = certificatesIn(authorities, read(authorities));
        return new Tls(identity, build(() -> identity.get().clientAuth(mode).trustManager(trusted), authorities), true);
    }

    private static Supplier<SSLEngine> build(Supplier<SslContextBuilder> builder, Path source) {
        try {
            // The ciphers that HTTP/2 allows are also the ones to prefer for HTTP/1.1.
            SslContext context = builder.get()
                    .sslProvider(SslProvider.JDK)
                    .ciphers(Http2SecurityUtil.CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
                    .build();
            return () -> context.newEngine(ByteBufAllocator.DEFAULT);
        } catch (IOException | IllegalArgumentException e) {
            throw unusable(source, e);
        }
    }

    private static List<X509Certificate> certificatesIn(Path file, byte[] pem) {
        try {
            // The JDK takes a file that starts with anything else, such as a byte order mark, for one line of comment.
            int start = Math.max(0, new String(pem, ISO_8859_1).indexOf("-----BEGIN CERTIFICATE"));
            List<X509Certificate> found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem, start, pem.length - start))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (found.isEmpty()) {
                throw new GeneralSecurityException("it holds no certificate");
            }
            return found;
        } catch (GeneralSecurityException e) {
            throw unusable(file, e);
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    private static IllegalArgumentException unusable(Path file, Exception cause) {
        return new IllegalArgumentException(file + " cannot be used for TLS (" + cause + ")", cause);
    }
}
