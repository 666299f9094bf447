package dev.fairing.standalone.message;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.ext.InterceptorContext;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What reader and writer interceptors see alike: the entity's type, and the properties of the request. */
public abstract class InterceptorChain implements InterceptorContext {
    private final ContainerRequestContext request;
    private Class<?> type;
    private Type genericType;
    private Annotation[] annotations;

    protected InterceptorChain(
            ContainerRequestContext request, Class<?> type, Type genericType, Annotation[] annotations) {
        this.request = request;
        this.type = type;
        this.genericType = genericType;
        this.annotations = annotations;
    }

    @Override
    public @Nullable Object getProperty(String name) {
        return request.getProperty(name);
    }

    @Override
    public Collection<String> getPropertyNames() {
        return request.getPropertyNames();
    }

    @Override
    public void setProperty(String name, @Nullable Object value) {
        request.setProperty(name, value);
    }

    @Override
    public void removeProperty(String name) {
        request.removeProperty(name);
    }

    @Override
    public Annotation[] getAnnotations() {
        return annotations;
    }

    @Override
    public void setAnnotations(Annotation[] annotations) {
        this.annotations = requireNonNull(annotations, "annotations");
    }

    @Override
    public Class<?> getType() {
        return type;
    }

    @Override
    public void setType(Class<?> type) {
        this.type = type;
    }

    @Override
    public Type getGenericType() {
        return genericType;
    }

    @Override
    public void setGenericType(Type genericType) {
        this.genericType = genericType;
    }
}
