package dev.fairing.netty;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;

/** Reads keys and certificates. Each failure is an IllegalArgumentException that names the file. */
final class KeyFiles {
    private static final Pattern PKCS8 = Pattern.compile("-+BEGIN PRIVATE KEY-+([^-]+)-+END");
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    private KeyFiles() {}

    static SslContextBuilder fromPem(Path certificates, Path key) {
        byte[] chain = read(certificates);
        byte[] secret = read(key);
        X509Certificate own = certificatesIn(certificates, chain).get(0);
        Matcher pem = PKCS8.matcher(new String(secret, US_ASCII));
        if (!pem.find()) {
            throw new IllegalArgumentException(
                    key
                            + " holds no unencrypted PKCS #8 key. Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        try {
            requireMatch(own.getPublicKey(), Base64.getMimeDecoder().decode(pem.group(1)), certificates);
            return SslContextBuilder.forServer(new ByteArrayInputStream(chain), new ByteArrayInputStream(secret));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(key, e);
        }
    }

    /** The two files of a renewal are not written at the same moment, and a pair of one old and one new would fail every handshake. */
    private static void requireMatch(PublicKey certified, byte[] key, Path certificates)
            throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(certified.getAlgorithm());
        if (algorithm == null) {
            return;
        }
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(
                KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(key)));
        signature.update((byte) 1);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update((byte) 1);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("it is not the key of the first certificate in " + certificates);
        }
    }

    static SslContextBuilder fromKeyStore(Path file, String password) {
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
            return SslContextBuilder.forServer(keys);
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(file, e);
        }
    }

    static List<X509Certificate> certificatesIn(Path file) {
        return certificatesIn(file, read(file));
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

    static IllegalArgumentException unusable(Path file, Exception cause) {
        return new IllegalArgumentException(file + " cannot be used for TLS (" + cause + ")", cause);
    }
}
