package dev.fairing.dropwizard.wide;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.servlet.GuiceFilter;
import com.google.inject.servlet.RequestScoped;
import com.google.inject.servlet.ServletModule;
import dev.fairing.NonBlocking;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.setup.ServletEnvironment;
import jakarta.inject.Inject;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.EnumSet;
import java.util.zip.CRC32;
import org.eclipse.jetty.ee10.servlets.CrossOriginFilter;
import org.eclipse.jetty.ee10.servlets.DoSFilter;
import org.eclipse.jetty.ee10.servlets.HeaderFilter;
import org.slf4j.MDC;

/** The servlet filters that real services have, each on every path. */
public final class ServletFilters {
    private ServletFilters() {}

    /** Filters that pass on the request and response that they were given. */
    @SuppressWarnings("removal") // Most services still use CrossOriginFilter.
    public static void installObserving(Environment environment) {
        ServletEnvironment servlets = environment.servlets();
        mapToAll(servlets.addFilter("all-origins", CrossOriginFilter.class));
        mapToAll(servlets.addFilter("headers", HeaderFilter.class))
                .setInitParameter("headerConfig", "set X-Frame-Options: DENY, add Cache-Control: no-store");
        mapToAll(servlets.addFilter("dos", DoSFilter.class)).setInitParameter("maxRequestsPerSec", "100000");
        mapToAll(servlets.addFilter("mdc", new RequestIds()));
        environment.jersey().register(new Logged());
    }

    /** Filters that pass on wrappers. */
    public static void installWrapping(Environment environment) {
        Injector guice = Guice.createInjector(new ServletModule() {
            @Override
            protected void configureServlets() {
                serve("/guice/servlet").with(new Greeter());
            }
        });
        mapToAll(environment.servlets().addFilter("guice", guice.getInstance(GuiceFilter.class)));
        mapToAll(environment.servlets().addFilter("buffer", new Buffering()));
        environment.jersey().register(new Scoped(guice));
    }

    private static FilterRegistration.Dynamic mapToAll(FilterRegistration.Dynamic filter) {
        filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, "/*");
        return filter;
    }

    /** Puts the request's id into the MDC, the reply and an attribute. */
    private static final class RequestIds extends HttpFilter {
        @Override
        protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            String id = "id-" + request.getHeader("X-Probe");
            response.setHeader("X-Request-Id", id);
            request.setAttribute("requestId", id);
            try (MDC.MDCCloseable unused = MDC.putCloseable("requestId", id)) {
                chain.doFilter(request, response);
            }
        }
    }

    @Path("/mdc")
    public static class Logged {
        @GET
        @NonBlocking
        public String id(@Context ContainerRequestContext request) {
            return MDC.get("requestId") + " " + request.getProperty("requestId");
        }
    }

    @RequestScoped
    static class Visit {
        @Inject
        HttpServletRequest request;

        int uses;
    }

    @Path("/guice/scoped")
    public static class Scoped {
        private final Injector guice;

        Scoped(Injector guice) {
            this.guice = guice;
        }

        @GET
        @NonBlocking
        public String visit() {
            guice.getInstance(Visit.class).uses++;
            Visit again = guice.getInstance(Visit.class);
            return again.uses + " " + again.request.getQueryString();
        }
    }

    private static final class Greeter extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print("discarded");
            response.reset();
            response.setContentType("text/html");
            response.addCookie(new jakarta.servlet.http.Cookie("seen", "yes"));
            response.getWriter().print("Grüße from " + request.getServletPath());
        }
    }

    /** Holds both bodies in memory, as a filter that logs or signs them does. It lets the routes that reply later pass. */
    private static final class Buffering implements Filter {
        @Override
        public void doFilter(ServletRequest plainRequest, ServletResponse plainResponse, FilterChain chain)
                throws IOException, ServletException {
            HttpServletRequest request = (HttpServletRequest) plainRequest;
            HttpServletResponse response = (HttpServletResponse) plainResponse;
            if (request.getRequestURI().matches("/(later|static).*")) {
                chain.doFilter(request, response);
                return;
            }
            HeldResponse held = new HeldResponse(response);
            chain.doFilter(new HeldRequest(request), held);
            byte[] body = held.bytes.toByteArray();
            if (!response.isCommitted() && body.length > 0) {
                CRC32 checksum = new CRC32();
                checksum.update(
                        new String(body, ISO_8859_1).replaceAll("ID \\w+", "").getBytes(ISO_8859_1));
                response.setHeader("X-Checksum", Long.toHexString(checksum.getValue()));
                response.getOutputStream().write(body);
            }
        }
    }

    private static final class HeldRequest extends HttpServletRequestWrapper {
        private final ByteArrayInputStream bytes;

        HeldRequest(HttpServletRequest request) throws IOException {
            super(request);
            bytes = new ByteArrayInputStream(request.getInputStream().readAllBytes());
        }

        @Override
        public ServletInputStream getInputStream() {
            return new ServletInputStream() {
                @Override
                public int read() {
                    return bytes.read();
                }

                @Override
                public int read(byte[] into, int offset, int length) {
                    return bytes.read(into, offset, length);
                }

                @Override
                public boolean isFinished() {
                    return bytes.available() == 0;
                }

                @Override
                public boolean isReady() {
                    return true;
                }

                @Override
                public void setReadListener(ReadListener listener) {
                    throw new UnsupportedOperationException();
                }
            };
        }
    }

    private static final class HeldResponse extends HttpServletResponseWrapper {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        HeldResponse(HttpServletResponse response) {
            super(response);
        }

        @Override
        public ServletOutputStream getOutputStream() {
            return new ServletOutputStream() {
                @Override
                public void write(int b) {
                    bytes.write(b);
                }

                @Override
                public boolean isReady() {
                    return true;
                }

                @Override
                public void setWriteListener(WriteListener listener) {
                    throw new UnsupportedOperationException();
                }
            };
        }
    }
}
