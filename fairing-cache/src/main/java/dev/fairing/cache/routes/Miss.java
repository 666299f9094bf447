package dev.fairing.cache.routes;

import dev.fairing.content.coding.Coding;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Entities;
import dev.fairing.core.memory.BodyBuffer;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A request that the method answers. Its entity is written to memory, kept if it may be, and sent as a hit would be. */
final class Miss extends CacheReply {
    private final Lookup lookup;
    private final int keyVersion;
    private final boolean keeps;
    private final AtomicReference<@Nullable Flight> flight;
    private Map<String, Object> propertiesBefore = Map.of();
    private boolean hasSetProperties;

    /** What the method has answered, before the response filters. */
    private List<Map.Entry<String, Object>> ownHeaders = List.of();

    private int ownStatus;
    private @Nullable String ownCacheControl;
    private @Nullable String ownVary;

    /**
     * @param keeps false for a HEAD, and if a write may have overtaken the request
     * @param flight what other requests wait for, if this request is the first with its key
     */
    Miss(
            CachedRoute route,
            Call call,
            RequestFacts facts,
            Lookup lookup,
            int keyVersion,
            boolean keeps,
            @Nullable Flight flight) {
        super(route, call, facts);
        this.lookup = lookup;
        this.keyVersion = keyVersion;
        this.keeps = keeps;
        this.flight = new AtomicReference<>(flight);
    }

    void begin() {
        call.keepWith(this);
        propertiesBefore = properties();
    }

    /** A filter could make a header from a property that the method has set, and would not find that on a hit. */
    private Map<String, Object> properties() {
        if (!route.inputs.holdsRequest()) {
            return Map.of();
        }
        ContainerRequestContext request = call.session().requestContext();
        Map<String, Object> all = new HashMap<>();
        request.getPropertyNames().forEach(name -> all.put(name, request.getProperty(name)));
        return all;
    }

    @Override
    public void complete() {
        super.complete();
        ContainerResponseContext reply = context();
        hasSetProperties = !properties().equals(propertiesBefore);
        ownStatus = reply.getStatus();
        ownHeaders = headersNow().stream()
                .map(header -> Map.entry(header.getKey(), HeaderValues.copyOf(header.getValue())))
                .toList();
        ownCacheControl = reply.getHeaderString(HttpHeaders.CACHE_CONTROL);
        ownVary = reply.getHeaders().containsKey(HttpHeaders.CONTENT_ENCODING)
                ? HttpHeaders.ACCEPT_ENCODING + "," + Objects.toString(reply.getHeaderString(HttpHeaders.VARY), "")
                : reply.getHeaderString(HttpHeaders.VARY);
    }

    private List<Map.Entry<String, Object>> headersNow() {
        List<Map.Entry<String, Object>> lines = new ArrayList<>(2);
        context()
                .getHeaders()
                .forEach((name, values) -> values.forEach(value -> {
                    if (value != null) {
                        lines.add(Map.entry(name, value));
                    }
                }));
        return lines;
    }

    @Override
    public boolean sendItself() throws IOException {
        try {
            if (ownStatus == 200 && context().getStatus() == 200 && context().hasEntity() && isAllowed(objection())) {
                writeToMemory();
            }
        } finally {
            ended();
        }
        return hosts().sendItself();
    }

    private boolean isAllowed(@Nullable String objection) {
        if (objection != null) {
            route.notKept(objection);
        }
        return objection == null;
    }

    /** A header counts whoever has set it, and even if a filter has taken it off again. */
    private @Nullable String objection() {
        Set<String> control = membersOf(HttpHeaders.CACHE_CONTROL, ownCacheControl);
        Object entity = context().getEntity();
        if (entityWasRead() || entityWasReplaced()) {
            return "a response filter reads or replaces its entity";
        } else if (hasSetProperties) {
            return "its method sets a property of the request";
        } else if (entity instanceof Closeable && !Entities.streams(entity)) {
            return "its entity is sent in parts";
        } else if (context().getHeaders().containsKey(HttpHeaders.SET_COOKIE)
                || ownHeaders.stream().anyMatch(header -> header.getKey().equalsIgnoreCase(HttpHeaders.SET_COOKIE))
                || !facts.outerReplyHeader(HttpHeaders.SET_COOKIE).isEmpty()) {
            return "it sets a cookie";
        } else if (!ownHeaders.stream().allMatch(header -> HeaderValues.canCopy(header.getValue()))) {
            return "a header's value is an object that a filter could change, where a string would do";
        } else if (control.contains("no-store")) {
            return "its Cache-Control is no-store";
        } else if (route.rule.shared() && control.contains("private")) {
            return "its Cache-Control is private, and the route is shared";
        }
        Set<String> vary = membersOf(HttpHeaders.VARY, null);
        // The host's compression has named this one, and the stored codings see to it.
        vary.remove("accept-encoding");
        vary.addAll(ListHeaders.members(ownVary));
        return vary.contains("*") || !route.keys.varyBy(vary) ? "its Vary is *, or names too many headers" : null;
    }

    private Set<String> membersOf(String header, @Nullable String own) {
        Set<String> members = new HashSet<>(ListHeaders.members(own));
        members.addAll(ListHeaders.members(context().getHeaderString(header)));
        facts.outerReplyHeader(header).forEach(line -> members.addAll(ListHeaders.members(line)));
        return members;
    }

    private void writeToMemory() throws IOException {
        ContainerResponseContext reply = context();
        List<Map.Entry<String, Object>> beforeWriter = headersNow();
        OutputStream wire = reply.getEntityStream();
        Capture capture = new Capture(wire, () -> {
            route.notKept("it is larger than 1 MiB, or memory was short");
            ended();
        });
        try {
            writeTo(capture, wire);
            BodyBuffer whole = capture.whole();
            if (whole == null) {
                send(out -> {});
            } else if (isAllowed(headersNow().equals(beforeWriter) ? null : "its writer changes its headers")) {
                Delivery delivery = new Delivery(reply, facts, whole.size());
                send(store(whole, delivery.coding), delivery);
            } else {
                byte[] bytes = Arrays.copyOf(whole.array(), whole.size());
                send(out -> out.write(bytes));
            }
        } finally {
            capture.release();
        }
    }

    private void writeTo(Capture capture, OutputStream wire) throws IOException {
        context().setEntityStream(capture);
        try {
            hosts().writeEntity();
        } finally {
            context().setEntityStream(wire);
        }
    }

    private StoredReply store(BodyBuffer plain, @Nullable Coding coding) {
        // If this reply or another has named a new header in Vary, that header must be in the key.
        Lookup current = route.keys.version() == keyVersion
                ? lookup
                : lookup.withKey(route.keys.of(call.session().requestContext(), facts));
        StoredReply stored = new StoredReply(current, ownHeaders, context().getMediaType(), plain, coding);
        if (keeps) {
            route.keep(stored);
            route.land(flight.getAndSet(null), stored);
        }
        return stored;
    }

    @Override
    public boolean needsMethod() {
        return false;
    }

    @Override
    public void ended() {
        route.land(flight.getAndSet(null), null);
    }
}
