package dev.fairing.standalone.binding;

import dev.fairing.standalone.multipart.FormParts;
import dev.fairing.standalone.request.Cookies;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a {@code @QueryParam} or one of its kind finds its text. */
public record Param(Kind kind, String name) {
    /** A value that cannot be converted is a 404 if it is part of the URI, and otherwise a 400 (Jakarta REST 3.2). */
    public enum Kind {
        PATH("path param", 404),
        QUERY("query param", 404),
        MATRIX("matrix param", 404),
        HEADER("header", 400),
        COOKIE("cookie", 400),
        FORM("form field", 400);

        private final String label;
        final int status;

        Kind(String label, int status) {
            this.label = label;
            this.status = status;
        }
    }

    public static @Nullable Param of(Annotation[] annotations) {
        List<Param> all = all(annotations);
        return all.isEmpty() ? null : all.get(0);
    }

    static List<Param> all(Annotation[] annotations) {
        return Arrays.stream(annotations)
                .map(Param::of)
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable Param of(Annotation annotation) {
        if (annotation instanceof PathParam path) {
            return new Param(Kind.PATH, path.value());
        } else if (annotation instanceof QueryParam query) {
            return new Param(Kind.QUERY, query.value());
        } else if (annotation instanceof MatrixParam matrix) {
            return new Param(Kind.MATRIX, matrix.value());
        } else if (annotation instanceof HeaderParam header) {
            return new Param(Kind.HEADER, header.value());
        } else if (annotation instanceof CookieParam cookie) {
            return new Param(Kind.COOKIE, cookie.value());
        }
        return annotation instanceof FormParam form ? new Param(Kind.FORM, form.value()) : null;
    }

    List<String> values(RequestState request, boolean decoded) throws IOException {
        return switch (kind) {
            case PATH -> request.uri().pathValues(name, decoded);
            case QUERY -> request.uri().query().values(name, decoded);
            case MATRIX -> request.uri().matrix().values(name, decoded);
            case HEADER -> request.headerLines(name);
            case COOKIE -> cookies(request).stream().map(Cookie::getValue).toList();
            case FORM ->
                FormParts.areSent(request)
                        ? FormParts.texts(request, name)
                        : request.body().form().values(name, decoded);
        };
    }

    List<Cookie> cookies(RequestState request) {
        return Cookies.parse(request.headerLines(HttpHeaders.COOKIE)).stream()
                .filter(cookie -> cookie.getName().equals(name))
                .toList();
    }

    /** As Dropwizard's messages name it: "query param name". */
    @Override
    public String toString() {
        return kind.label + " " + name;
    }
}
