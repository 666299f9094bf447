package dev.fairing.dropwizard.servlet;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.RequestFacts;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.core.memory.BodyBuffer;
import dev.fairing.dropwizard.jersey.HostedExchange;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.Target;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletApiRequest;
import org.eclipse.jetty.http.HttpFields;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;

/**
 * The exchange of every request that the engine serves inside Dropwizard. It begins either at the end of the filter
 * chain, with a servlet request and response, or on the direct lane's short cut, without them. The short cut sends only
 * whole replies of up to 64 KiB. For anything else the request enters Jetty's context then, and goes on as the others do.
 *
 * <p>As on Jersey, a client that has left is noticed when its reply is written.
 */
public final class ServletExchange implements HostedExchange {
    private static final byte[] NO_BODY = {};

    private final Target target;
    private final InputStream body;
    private final Lanes.Linked linked;
    private final RequestAttributes attributes;

    /** Null on the filtered lane. */
    private final @Nullable DirectAccess direct;

    /** The request as the filters have passed it on, or null if the exchange began on the short cut. */
    private final @Nullable HttpServletRequest filtered;

    /** Null while the request is on the short cut. */
    private volatile @Nullable ServletReply reply;

    private volatile boolean suspended;

    public static ServletExchange onShortCut(DirectAccess direct, Lanes.Linked linked) {
        return new ServletExchange(direct, null, direct.body(), direct.target(), linked);
    }

    ServletExchange(
            @Nullable DirectAccess direct,
            @Nullable ServletReply reply,
            InputStream body,
            Target target,
            Lanes.Linked linked) {
        this.direct = direct;
        this.reply = reply;
        this.filtered = reply == null ? null : reply.request;
        this.body = body;
        this.target = target;
        this.linked = linked;
        this.attributes = new RequestAttributes(this, reply == null ? direct().attributes() : null);
    }

    private DirectAccess direct() {
        return requireNonNull(direct);
    }

    @Override
    public String method() {
        return filtered == null ? direct().wire().method() : filtered.getMethod();
    }

    @Override
    public String path() {
        return target.request().getRawPath();
    }

    @Override
    public @Nullable String query() {
        return target.request().getRawQuery();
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
        return filtered == null ? direct().headers().get(name) : filtered.getHeader(name);
    }

    @Override
    public List<String> headers(String name) {
        return filtered == null ? direct().headers().getValuesList(name) : Collections.list(filtered.getHeaders(name));
    }

    @Override
    public void forEachHeader(BiConsumer<String, String> action) {
        if (filtered == null) {
            pass(direct().headers(), action);
        } else if (filtered instanceof ServletApiRequest jettys) {
            pass(jettys.getFields(), action);
        } else {
            // This scans all headers for each name, which is needed only to see through a filter's wrapper.
            for (String name : Collections.list(filtered.getHeaderNames())) {
                headers(name).forEach(value -> pass(name, value, action));
            }
        }
    }

    private static void pass(HttpFields fields, BiConsumer<String, String> action) {
        for (int i = 0; i < fields.size(); i++) {
            pass(fields.getField(i).getName(), fields.getField(i).getValue(), action);
        }
    }

    private static void pass(String name, @Nullable String value, BiConsumer<String, String> action) {
        if (value != null) {
            action.accept(name, value);
        }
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
    public RequestFacts facts() {
        return new ServletFacts(direct, () -> reply, body, linked.gzip());
    }

    boolean isSecure() {
        return filtered == null ? direct().isSecure() : filtered.isSecure();
    }

    @Override
    public boolean isInContext() {
        return reply != null;
    }

    @Override
    public HttpServletRequest servletRequest() {
        return servletObjects().request;
    }

    @Override
    public HttpServletResponse servletResponse() {
        return servletObjects().response;
    }

    private ServletReply servletObjects() {
        if (reply == null) {
            direct().noteUseOfServletObjects();
            if (!suspended) {
                direct().enterContextAside(arrival(entered -> {}));
            }
        }
        return openReply();
    }

    /** If the request has to enter the context for this, it is left suspended there, and the call returns at once. */
    private ServletReply openReply() {
        if (reply == null) {
            enterContext(ServletReply::suspend);
        }
        return requireNonNull(reply, "Jetty has answered the request itself");
    }

    private void inContext(Consumer<ServletReply> action) {
        ServletReply open = reply;
        if (open == null) {
            enterContext(action);
        } else {
            action.accept(open);
        }
    }

    private synchronized void enterContext(Consumer<ServletReply> action) {
        if (reply != null) {
            action.accept(reply);
            return;
        }
        direct().enterContext(arrival(action));
    }

    private DirectAccess.Arrival arrival(Consumer<ServletReply> action) {
        return (request, response) -> {
            ServletReply entered = new ServletReply(request, response);
            reply = entered;
            action.accept(entered);
            return entered::throwUnmapped;
        };
    }

    @Override
    public boolean mayBlock() {
        return direct == null || direct.wire().mayBlock();
    }

    /** At the end of the filter chain, the request is on its thread already. */
    @Override
    public void dispatch(Runnable task) {
        if (filtered == null) {
            direct().dispatch(task);
        } else {
            task.run();
        }
    }

    @Override
    public void dispatchNonBlocking(Runnable task) {
        dispatch(task);
    }

    /** As on Jersey, the servlet container decides when the request is over. */
    @Override
    public void hold() {}

    @Override
    public void release() {}

    @Override
    public void resume(Runnable task) {
        // The rest of a reply may move from the event loop to a worker although the resource has not suspended it.
        suspend();
        if (direct == null) {
            requireNonNull(reply).suspend().start(task);
        } else {
            direct.wire().resume(task);
        }
    }

    @Override
    public Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return linked.scheduler().schedule(task, delay, unit);
    }

    @Override
    public void onDisconnect(Runnable task) {}

    @Override
    public void route(RouteName route) {}

    @Override
    public void user(String name) {}

    @Override
    public void suspend() {
        suspended = true;
        ServletReply open = reply;
        if (open != null) {
            open.suspend();
        }
    }

    @Override
    public void send(ResponseHead head, byte[] bytes, int length) {
        if (reply != null || !direct().send(head, bytes, length, false)) {
            inContext(open -> open.send(head, bytes, length));
        }
    }

    @Override
    public int longestCollected() {
        String accepted = header("Accept-Encoding");
        return accepted != null && accepted.contains("gzip") ? BodyBuffer.MAX_SIZE : MAX_ONE_WRITE;
    }

    @Override
    public boolean sendLong(ResponseHead head, byte[] bytes, int length) {
        if (reply == null && direct().send(head, bytes, length, true)) {
            return true;
        }
        openReply().expect(length);
        return false;
    }

    @Override
    public void sendWithoutEntity(ResponseHead head) {
        if (reply != null || !direct().send(head, NO_BODY, 0, false)) {
            inContext(open -> open.sendWithoutEntity(head));
        }
    }

    @Override
    public boolean sendStored(ResponseHead head, StoredBody stored) {
        ServletReply open = reply;
        if (direct == null || (open != null && !open.isUntouched()) || !direct.canSendStored(head, stored)) {
            return false;
        }
        if (open == null) {
            direct.sendStored(head, stored);
        } else {
            open.sendStored(direct, head, stored);
        }
        return true;
    }

    @Override
    public void sendError(ResponseHead head) {
        inContext(open -> open.sendError(head));
    }

    @Override
    public void fail(ServletException failure) {
        inContext(open -> open.fail(failure));
    }

    @Override
    public OutputStream stream(ResponseHead head) throws IOException {
        return openReply().stream(head);
    }

    @Override
    public void abort() {
        inContext(ServletReply::abort);
    }
}
