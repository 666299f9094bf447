package dev.fairing.dropwizard.servlet;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.dropwizard.jersey.HostedExchange;
import dev.fairing.dropwizard.jersey.Lookup;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.SecurityContext;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.eclipse.jetty.ee10.servlet.ServletApiRequest;
import org.eclipse.jetty.http.HttpField;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A servlet request as an exchange. It runs on the container's thread, which may block, and goes asynchronous only when
 * it is suspended. As on Jersey, a client that has left is noticed when its reply is written.
 */
public final class ServletExchange implements HostedExchange {
    private static final Logger LOG = LoggerFactory.getLogger(ServletExchange.class);

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final InputStream body;
    private final Target target;
    private final ScheduledExecutorService scheduler;
    private final RequestAttributes attributes;
    private volatile @Nullable AsyncContext async;
    private volatile boolean ended;

    public ServletExchange(
            HttpServletRequest request,
            HttpServletResponse response,
            InputStream body,
            Target target,
            ScheduledExecutorService scheduler) {
        this.request = request;
        this.response = response;
        this.body = body;
        this.target = target;
        this.scheduler = scheduler;
        this.attributes = new RequestAttributes(request);
    }

    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        return request.getRequestURI();
    }

    @Override
    public @Nullable String query() {
        return request.getQueryString();
    }

    @Override
    public String scheme() {
        return target.request().getScheme();
    }

    @Override
    public String authority() {
        return target.request().getRawAuthority();
    }

    @Override
    public @Nullable String header(String name) {
        return request.getHeader(name);
    }

    @Override
    public List<String> headers(String name) {
        return Collections.list(request.getHeaders(name));
    }

    @Override
    public void forEachHeader(BiConsumer<String, String> action) {
        // The servlet API scans all headers for each name. That is needed only to see through a filter's wrapper.
        if (request instanceof ServletApiRequest jettys) {
            for (HttpField field : jettys.getFields()) {
                if (field.getValue() != null) {
                    action.accept(field.getName(), field.getValue());
                }
            }
            return;
        }
        request.getHeaderNames()
                .asIterator()
                .forEachRemaining(name -> request.getHeaders(name).asIterator().forEachRemaining(value -> {
                    if (value != null) {
                        action.accept(name, value);
                    }
                }));
    }

    @Override
    public InputStream body() {
        return body;
    }

    @Override
    public URI baseUri() {
        return target.base();
    }

    @Override
    public URI requestUri() {
        return target.request();
    }

    @Override
    public Lookup lookup() {
        return target.lookup();
    }

    @Override
    public SecurityContext securityContext() {
        return attributes;
    }

    @Override
    public PropertiesDelegate properties() {
        return attributes;
    }

    @Override
    public boolean hasServletObjects() {
        return true;
    }

    @Override
    public HttpServletRequest servletRequest() {
        return request;
    }

    @Override
    public HttpServletResponse servletResponse() {
        return response;
    }

    @Override
    public boolean mayBlock() {
        return true;
    }

    @Override
    public void dispatch(Runnable task) {
        task.run();
    }

    @Override
    public void dispatchNonBlocking(Runnable task) {
        task.run();
    }

    @Override
    public void resume(Runnable task) {
        requireNonNull(async, "the request is not suspended").start(task);
    }

    @Override
    public Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return scheduler.schedule(task, delay, unit);
    }

    @Override
    public void onDisconnect(Runnable task) {}

    @Override
    public void route(RouteName route) {}

    @Override
    public void user(String name) {}

    @Override
    public void suspend() {
        if (async == null) {
            AsyncContext started =
                    request.isAsyncStarted() ? request.getAsyncContext() : request.startAsync(request, response);
            started.setTimeout(-1);
            async = started;
        }
    }

    @Override
    public void send(ResponseHead head, byte[] bytes, int length) {
        try {
            if (length > 0) {
                response.setContentLength(length);
            }
            apply(head);
            if (length > 0) {
                response.getOutputStream().write(bytes, 0, method().equals(HttpMethod.HEAD) ? 0 : length);
                response.getOutputStream().flush();
            }
        } catch (IOException clientGone) {
            LOG.debug("A reply could not be sent", clientGone);
        }
        end();
    }

    @Override
    public void sendError(ResponseHead head) {
        try {
            apply(head);
            if (!response.isCommitted()) {
                response.sendError(
                        head.status(), head.reason() == null || head.reason().isEmpty() ? null : head.reason());
            }
        } catch (IOException clientGone) {
            LOG.debug("An error page could not be sent", clientGone);
        }
        end();
    }

    @Override
    public OutputStream stream(ResponseHead head) throws IOException {
        apply(head);
        OutputStream out = response.getOutputStream();
        return new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
                out.flush();
            }

            /** The stream itself stays open, as a filter may add to it. */
            @Override
            public void close() {
                end();
            }
        };
    }

    /** A header of the reply replaces one of the same name that a filter has set. */
    private void apply(ResponseHead head) {
        for (int i = 0; i < head.size(); i++) {
            boolean first = i == 0 || !head.name(i).equals(head.name(i - 1));
            if (first && response.containsHeader(head.name(i))) {
                response.setHeader(head.name(i), head.value(i));
            } else {
                response.addHeader(head.name(i), head.value(i));
            }
        }
        if (head.declaredLength() >= 0) {
            response.setContentLengthLong(head.declaredLength());
        }
        response.setStatus(head.status());
    }

    @Override
    public void abort() {
        if (!ended) {
            try {
                // Jetty's way to close the connection without ending the body.
                response.sendError(-1);
            } catch (IOException | IllegalStateException e) {
                LOG.debug("A reply could not be aborted", e);
            }
            end();
        }
    }

    private void end() {
        AsyncContext open = ended ? null : async;
        ended = true;
        if (open != null) {
            try {
                open.complete();
            } catch (IllegalStateException over) {
                LOG.debug("The container had ended the request", over);
            }
        }
    }
}
