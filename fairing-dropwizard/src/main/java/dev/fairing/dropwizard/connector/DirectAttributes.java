package dev.fairing.dropwizard.connector;

import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Collection;
import java.util.List;
import org.glassfish.jersey.internal.MapPropertiesDelegate;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;

/** The properties and the first security context of a request that no servlet container has seen. */
final class DirectAttributes implements PropertiesDelegate, SecurityContext {
    private final boolean secure;
    private PropertiesDelegate store = new MapPropertiesDelegate();

    DirectAttributes(boolean secure) {
        this.secure = secure;
    }

    /** From now on the properties are the attributes of a servlet request. */
    void moveTo(PropertiesDelegate attributes) {
        store.getPropertyNames().forEach(name -> attributes.setProperty(name, store.getProperty(name)));
        store = attributes;
    }

    @Override
    public @Nullable Object getProperty(String name) {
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
