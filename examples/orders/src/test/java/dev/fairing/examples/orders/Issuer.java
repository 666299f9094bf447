package dev.fairing.examples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** Signs tokens, and serves its key set on loopback. Any other path is an empty page, from which a browser can call. */
final class Issuer implements AutoCloseable {
    private final RSAKey key = new RSAKeyGenerator(2048).keyID("one").generate();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    /** How long each reply takes. */
    volatile Duration delay = Duration.ZERO;

    Issuer() throws IOException, JOSEException {
        server.createContext("/", exchange -> {
            LockSupport.parkNanos(delay.toNanos());
            byte[] body = (exchange.getRequestURI().getPath().equals("/keys")
                            ? new JWKSet(key).toString()
                            : "<!doctype html>")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String token(UnaryOperator<JWTClaimsSet.Builder> change) throws JOSEException {
        return token(header -> header, change);
    }

    String token(UnaryOperator<JWSHeader.Builder> header, UnaryOperator<JWTClaimsSet.Builder> change)
            throws JOSEException {
        SignedJWT token = new SignedJWT(
                header.apply(new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("one"))
                        .build(),
                change.apply(new JWTClaimsSet.Builder()
                                .issuer(origin())
                                .audience("orders")
                                .subject("ada")
                                .claim("roles", List.of("customer"))
                                .expirationTime(Date.from(Instant.now().plusSeconds(600))))
                        .build());
        token.sign(new RSASSASigner(key));
        return token.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
