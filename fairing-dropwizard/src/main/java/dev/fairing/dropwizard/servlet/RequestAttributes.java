package dev.fairing.dropwizard.servlet;

import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Collection;
import java.util.Collections;
import org.eclipse.jetty.util.Attributes;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;

/**
 * A request's servlet attributes and container login, as the properties and the first security context of its Jakarta
 * REST request. On the short cut the attributes are kept without a servlet request, and nobody is logged in.
 */
record RequestAttributes(ServletExchange exchange, @Nullable Attributes own)
        implements PropertiesDelegate, SecurityContext {
    @Override
    public @Nullable Object getProperty(String name) {
        return own == null || isContainers(name)
                ? exchange.servletRequest().getAttribute(name)
                : own.getAttribute(name);
    }

    /** Jetty's context supplies some attributes itself, such as the client's certificates. */
    private static boolean isContainers(String name) {
        return name.startsWith("jakarta.servlet.") || name.startsWith("org.eclipse.jetty.");
    }

    @Override
    public Collection<String> getPropertyNames() {
        return Collections.list(exchange.servletRequest().getAttributeNames());
    }

    @Override
    public void setProperty(String name, @Nullable Object value) {
        if (own == null || isContainers(name)) {
            exchange.servletRequest().setAttribute(name, value);
        } else {
            own.setAttribute(name, value);
        }
    }

    @Override
    public void removeProperty(String name) {
        if (own == null || isContainers(name)) {
            exchange.servletRequest().removeAttribute(name);
        } else {
            own.removeAttribute(name);
        }
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
        return exchange.isInContext() ? exchange.servletRequest().getUserPrincipal() : null;
    }

    @Override
    public boolean isUserInRole(String role) {
        return exchange.isInContext() && exchange.servletRequest().isUserInRole(role);
    }

    @Override
    public boolean isSecure() {
        return exchange.isSecure();
    }

    @Override
    public @Nullable String getAuthenticationScheme() {
        return exchange.isInContext() ? exchange.servletRequest().getAuthType() : null;
    }
}
