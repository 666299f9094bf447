package dev.fairing.dropwizard.connector;

import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLSession;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.glassfish.jersey.internal.MapPropertiesDelegate;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;

/** The properties and the first security context of a request that no servlet container has seen. */
final class DirectAttributes implements PropertiesDelegate, SecurityContext {
    private static final String CERTIFICATES = "jakarta.servlet.request.X509Certificate";

    private final boolean secure;
    private final @Nullable SSLSession tls;
    private final Runnable handOver;
    private PropertiesDelegate store = new MapPropertiesDelegate();

    DirectAttributes(boolean secure, @Nullable SSLSession tls, Runnable handOver) {
        this.secure = secure;
        this.tls = tls;
        this.handOver = handOver;
    }

    /** From now on the properties are the attributes of a servlet request. */
    void moveTo(PropertiesDelegate attributes) {
        store.getPropertyNames().forEach(name -> attributes.setProperty(name, store.getProperty(name)));
        store = attributes;
    }

    /** Of the attributes that Jetty gives a TLS request, only the client's certificates are asked for often. */
    @Override
    public @Nullable Object getProperty(String name) {
        if (tls != null && name.equals(CERTIFICATES) && store.getProperty(name) == null) {
            return SslContextFactory.getCertChain(tls);
        }
        if (tls != null && (name.startsWith("jakarta.servlet.request.") || name.startsWith("org.eclipse.jetty."))) {
            handOver.run();
        }
        return store.getProperty(name);
    }

    @Override
    public Collection<String> getPropertyNames() {
        return List.copyOf(store.getPropertyNames());
    }

    @Override
    public void setProperty(String name, @Nullable Object value) {
        if (value == null) {
            store.removeProperty(name);
        } else {
            store.setProperty(name, value);
        }
    }

    @Override
    public void removeProperty(String name) {
        store.removeProperty(name);
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
        return null;
    }

    @Override
    public boolean isUserInRole(String role) {
        return false;
    }

    @Override
    public boolean isSecure() {
        return secure;
    }

    @Override
    public @Nullable String getAuthenticationScheme() {
        return null;
    }
}
