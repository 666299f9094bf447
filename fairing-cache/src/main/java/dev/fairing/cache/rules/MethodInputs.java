package dev.fairing.cache.rules;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.Providers;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.security.Principal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a resource method declares that it reads: in its parameters, in its bean parameters, and in its class. */
public final class MethodInputs {
    private static final String SERVLET_REQUEST = "jakarta.servlet.http.HttpServletRequest";
    private static final String AUTH = "io.dropwizard.auth.Auth";

    /** Through these a method writes to the client itself. */
    private static final List<String> OUTLETS = List.of(
            "jakarta.servlet.http.HttpServletResponse",
            "jakarta.servlet.ServletResponse",
            "jakarta.ws.rs.sse.SseEventSink");

    private static final List<String> GIVE_THE_ADDRESS =
            List.of(SERVLET_REQUEST, "jakarta.servlet.ServletRequest", "dev.fairing.standalone.ClientAddress");

    /** Through these a method can leave something for a response filter. They also give the user. */
    private static final List<String> REQUESTS = List.of(
            SERVLET_REQUEST,
            "jakarta.servlet.ServletRequest",
            ContainerRequestContext.class.getName(),
            "org.glassfish.jersey.server.ContainerRequest");

    private static final List<String> GIVE_THE_USER =
            List.of(SecurityContext.class.getName(), "jakarta.servlet.http.HttpSession");

    /** What a parameter can have injected without learning who calls. */
    private static final List<Class<?>> IMPERSONAL = List.of(
            UriInfo.class,
            HttpHeaders.class,
            Request.class,
            ResourceInfo.class,
            Providers.class,
            Configuration.class,
            Application.class);

    private static final List<Class<? extends Annotation>> BOUND = List.of(
            PathParam.class,
            QueryParam.class,
            MatrixParam.class,
            HeaderParam.class,
            CookieParam.class,
            BeanParam.class,
            Suspended.class);

    private final Set<String> headers = new TreeSet<>();
    private final Set<String> cookies = new TreeSet<>();
    private final Set<Class<?>> examined = new HashSet<>();
    private final String method;
    private boolean seesAddress;
    private boolean holdsRequest;
    private @Nullable String user;
    private @Nullable String outlet;

    /** @param declarations the method, and those that it overrides */
    public MethodInputs(Class<?> resource, List<Method> declarations) {
        Method first = declarations.get(0);
        method = first.getName();
        for (int i = 0; i < first.getParameterCount(); i++) {
            int index = i;
            Annotation[] annotations = declarations.stream()
                    .flatMap(each -> Stream.of(each.getParameterAnnotations()[index]))
                    .toArray(Annotation[]::new);
            examineParameter(Generics.resolve(first.getGenericParameterTypes()[i], resource), annotations);
        }
        examineMembers(resource);
    }

    private void examineParameter(Type type, Annotation[] annotations) {
        examine(type, annotations);
        Class<?> raw = Generics.erase(type);
        // An application can inject its user in any way, so whatever is not known to be something else may be that.
        if (Stream.of(annotations).noneMatch(each -> BOUND.contains(each.annotationType()))
                && !IMPERSONAL.contains(raw)
                && !raw.getName().equals("kotlin.coroutines.Continuation")) {
            user = Names.of(raw);
        }
    }

    private void examineMembers(Class<?> type) {
        if (!examined.add(type)) {
            return;
        }
        for (Class<?> declaring : Hierarchy.of(type)) {
            for (Field field : declaring.getDeclaredFields()) {
                examine(field.getGenericType(), field.getAnnotations());
            }
            for (Method setter : declaring.getDeclaredMethods()) {
                if (setter.getParameterCount() == 1 && setter.getName().startsWith("set")) {
                    examine(setter.getGenericParameterTypes()[0], setter.getAnnotations());
                }
            }
            Stream.of(declaring.getDeclaredConstructors())
                    .flatMap(constructor -> Stream.of(constructor.getParameters()))
                    .forEach(parameter -> examine(parameter.getParameterizedType(), parameter.getAnnotations()));
        }
    }

    private void examine(Type type, Annotation[] annotations) {
        Class<?> raw = Generics.erase(type);
        boolean bound = false;
        for (Annotation annotation : annotations) {
            bound |= BOUND.contains(annotation.annotationType());
            if (annotation instanceof HeaderParam header) {
                headers.add(header.value().toLowerCase(Locale.ROOT));
            } else if (annotation instanceof CookieParam cookie) {
                cookies.add(cookie.value());
            } else if (annotation instanceof BeanParam) {
                examineMembers(raw);
            } else if (annotation.annotationType().getName().equals(AUTH)) {
                user = "@Auth " + Names.of(raw);
            }
        }
        // A Provider of such a type counts too.
        List<String> named = List.of(type.getTypeName().split("[<>, ]+", -1));
        seesAddress |= !Collections.disjoint(named, GIVE_THE_ADDRESS);
        holdsRequest |= !Collections.disjoint(named, REQUESTS);
        if (!Collections.disjoint(named, OUTLETS)) {
            outlet = Names.of(raw);
        } else if (Stream.of(GIVE_THE_ADDRESS, REQUESTS, GIVE_THE_USER)
                        .anyMatch(types -> !Collections.disjoint(named, types))
                || (!bound && Principal.class.isAssignableFrom(raw))) {
            user = Names.of(raw);
        }
    }

    /** In lower case, and sorted. */
    public Set<String> headers() {
        return headers;
    }

    public Set<String> cookies() {
        return cookies;
    }

    /** Whether it can learn the client's IP address. */
    public boolean seesAddress() {
        return seesAddress;
    }

    /** Whether it can set the request's properties. */
    public boolean holdsRequest() {
        return holdsRequest;
    }

    /** Whether a resource of this class is a proxy that stands before the method, as one of Guice or Spring may. */
    public boolean isInterceptedIn(Class<?> actual) {
        return Hierarchy.written(actual) != actual
                && Stream.of(actual.getDeclaredMethods())
                        .anyMatch(each -> each.getName().equals(method));
    }

    /** The name of an input that is the user or may lead to the user. Null if it has none. */
    public @Nullable String user() {
        return user;
    }

    /** The name of an input through which it can write to the client itself. Null if it has none. */
    public @Nullable String outlet() {
        return outlet;
    }
}
