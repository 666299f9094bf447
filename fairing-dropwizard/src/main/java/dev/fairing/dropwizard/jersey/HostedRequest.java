package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.Write;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.glassfish.jersey.message.MessageBodyWorkers;
import org.glassfish.jersey.message.internal.TracingLogger;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.internal.ProcessingProviders;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jersey's request, made from an exchange as Jersey's servlet would make it. */
final class HostedRequest extends ContainerRequest {
    private static final Logger LOG = LoggerFactory.getLogger(HostedRequest.class);
    private static final MethodHandle SET_PROVIDERS =
            Internals.method(ContainerRequest.class.getName(), "setProcessingProviders", ProcessingProviders.class);

    /** Set if the request writes to a cached class. */
    volatile @Nullable Write write;

    /** Whether the write ends with Jersey's part of the request, as no servlet filter comes after that. */
    volatile boolean endsWrite;

    private final InputStream body;

    /** Makes a missing internal show at start-up. */
    static void requireLinked() {
        requireNonNull(SET_PROVIDERS);
    }

    HostedRequest(JerseyRuntime runtime, HostedExchange exchange) {
        super(
                exchange.baseUri(),
                exchange.requestUri(),
                exchange.method(),
                exchange.securityContext(),
                exchange.properties(),
                runtime.configuration);
        this.body = exchange.body();
        setEntityStream(body);
        setWorkers(runtime.workers);
        Internals.call(SET_PROVIDERS, this, runtime.providers);
        exchange.forEachHeader(this::addHeader);
        if (exchange.isInContext()) {
            // Jersey leaves this among the servlet request's attributes, where a filter can see it.
            setProperty(TracingLogger.PROPERTY_NAME, TracingLogger.empty());
        }
    }

    /** The map's own {@code add} hashes a new name twice, and each time makes a copy of it in lower case. */
    private void addHeader(String name, String value) {
        List<String> values = new ArrayList<>(1);
        List<String> earlier = getHeaders().put(name, values);
        if (earlier != null) {
            getHeaders().put(name, earlier);
        }
        (earlier == null ? values : earlier).add(value);
    }

    /** Jersey parses the header anew for each request. */
    @Override
    public @Nullable MediaType getMediaType() {
        List<String> lines = getRequestHeader(HttpHeaders.CONTENT_TYPE);
        try {
            MediaType known = lines != null && lines.size() == 1 ? MediaTypes.ofRequest(lines.get(0)) : null;
            return known != null ? known : super.getMediaType();
        } catch (BadRequestException malformed) {
            return super.getMediaType();
        }
    }

    /** False if a filter has buffered or replaced the body. Like a read, it throws if the body has been read already. */
    @SuppressWarnings("ReferenceEquality")
    boolean hasOriginalBody() {
        return getEntityStream() == body;
    }

    /** Leaves the body as Jersey does once it has read the entity. */
    void closeBody() {
        // Closing the request would close the workers too, which all requests share.
        MessageBodyWorkers workers = getWorkers();
        setWorkers(null);
        try {
            close();
        } catch (ProcessingException e) {
            LOG.debug("A request's body could not be closed", e);
        } finally {
            setWorkers(workers);
        }
    }
}
