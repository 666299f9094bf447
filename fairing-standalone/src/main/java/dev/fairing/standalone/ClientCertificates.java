package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.request.WireExchange;
import dev.fairing.standalone.request.RequestState;
import jakarta.annotation.Priority;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** Makes the subject of a client's certificate the request's user. Only a server that asks for certificates has it. */
@PreMatching
@Priority(0)
final class ClientCertificates implements ContainerRequestFilter {
    /** The name under which servlet containers offer the chain. */
    private static final String CHAIN = "jakarta.servlet.request.X509Certificate";

    private record Certified(Principal getUserPrincipal) implements SecurityContext {
        @Override
        public boolean isUserInRole(String role) {
            return false;
        }

        @Override
        public boolean isSecure() {
            return true;
        }

        @Override
        public String getAuthenticationScheme() {
            return CLIENT_CERT_AUTH;
        }
    }

    @Override
    public void filter(ContainerRequestContext request) {
        SSLSession session = requireNonNull(
                        ((WireExchange) RequestState.current().call().exchange())
                                .peer()
                                .tls())
                .engine()
                .getSession();
        try {
            Certificate[] chain = session.getPeerCertificates();
            request.setProperty(CHAIN, Arrays.copyOf(chain, chain.length, X509Certificate[].class));
            request.setSecurityContext(new Certified(session.getPeerPrincipal()));
        } catch (SSLPeerUnverifiedException anonymous) {
            request.removeProperty(CHAIN);
        }
    }
}
