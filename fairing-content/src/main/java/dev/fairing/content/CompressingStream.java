package dev.fairing.content;

import dev.fairing.content.coding.AcceptedCodings;
import dev.fairing.content.coding.Coding;
import dev.fairing.content.coding.WholeGzip;
import dev.fairing.content.stored.Compressor;
import dev.fairing.core.engine.EngineOutput;
import dev.fairing.core.engine.Entities;
import dev.fairing.core.exchange.StoredBody;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/**
 * Holds an entity's first bytes until it is clear whether they are worth compressing. On an event loop it holds all of
 * them, and leaves more than a little to a worker. It also holds an entity that {@link WholeGzip} may compress in one go.
 */
final class CompressingStream extends OutputStream implements EngineOutput, Compressor {
    private static final int MOST_ON_LOOP = 8 * 1024;
    private static final int MOST_IN_ONE_GO = 1 << 20;

    /** A reply that fails is never closed, and its encoder has native memory. */
    private static final Cleaner CLEANER = Cleaner.create();

    record Installer(ReplyRules rules) implements ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            Coding coding = response.hasEntity()
                    ? new AcceptedCodings(request.getHeaderString(HttpHeaders.ACCEPT_ENCODING)).best(Coding.available())
                    : null;
            if (coding != null) {
                response.setEntityStream(new CompressingStream(response, coding, rules));
            }
        }
    }

    private final ContainerResponseContext response;
    private final Coding coding;
    private final ReplyRules rules;
    private final OutputStream wire;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    /** Null while it is undecided, and then the wire or an encoder. */
    private @Nullable OutputStream target;

    private Cleaner.@Nullable Cleanable cleanup;
    private boolean asked;
    private boolean closed;

    private CompressingStream(ContainerResponseContext response, Coding coding, ReplyRules rules) {
        this.response = response;
        this.coding = coding;
        this.rules = rules;
        this.wire = response.getEntityStream();
    }

    @Override
    public @Nullable Coding codingOf(ContainerResponseContext reply, long length) {
        return length >= rules.minSize && rules.compresses(reply) ? coding : null;
    }

    @Override
    public String mark(String tag, Coding used) {
        return CodedTags.marked(tag, used);
    }

    private void askRules() {
        if (!asked
                && (!rules.compresses(response)
                        || (response.getLength() >= 0 && response.getLength() < rules.minSize))) {
            target = wire;
        }
        asked = true;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        askRules();
        if (target == null && (!mayBlock() || length < (inOneGo() ? MOST_IN_ONE_GO : rules.minSize) - held.size())) {
            held.write(bytes, offset, length);
        } else {
            (target == null ? begin() : target).write(bytes, offset, length);
        }
    }

    private boolean inOneGo() {
        return coding == Coding.GZIP && Entities.isValue(response.getEntity()) && WholeGzip.isAvailable();
    }

    private void markHeaders() {
        response.getHeaders().putSingle(HttpHeaders.CONTENT_ENCODING, coding.token());
        response.getHeaders().remove(HttpHeaders.CONTENT_LENGTH);
        response.getHeaders().remove("Accept-Ranges");
        CodedTags.mark(response, coding);
        ReplyRules.vary(response);
    }

    private OutputStream begin() throws IOException {
        markHeaders();
        Outlet outlet = new Outlet(wire);
        OutputStream encoder = coding.encoder(outlet, Coding.Effort.EACH_REPLY);
        cleanup = CLEANER.register(this, () -> outlet.discard(encoder));
        target = encoder;
        held.writeTo(encoder);
        return encoder;
    }

    /** Most writers flush out of habit. Only a streaming entity, or Jersey's chunked one, means "send this now". */
    @Override
    public void flush() throws IOException {
        askRules();
        if (wire.equals(target)) {
            wire.flush();
        } else if (!closed
                && mayBlock()
                && (Entities.streams(response.getEntity()) || response.getEntity() instanceof Closeable)) {
            (target == null ? begin() : target).flush();
            wire.flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        if (target == null && held.size() >= Math.max(rules.minSize, MOST_ON_LOOP) && !mayBlock()) {
            finishOnWorker(this::finish);
        } else {
            finish();
        }
    }

    private void finish() throws IOException {
        if (target == null && held.size() < rules.minSize) {
            held.writeTo(wire);
        } else if (target == null && inOneGo()) {
            markHeaders();
            byte[] packed = WholeGzip.compress(held.toByteArray(), 0, held.size());
            Entities.expectQuickWriter(packed, wire);
            wire.write(packed);
        } else if (!wire.equals(target)) {
            try {
                (target == null ? begin() : target).close();
            } finally {
                if (cleanup != null) {
                    cleanup.clean();
                }
            }
        }
        wire.close();
    }

    @Override
    public boolean sendStored(StoredBody body) throws IOException {
        askRules();
        return wire.equals(target) && wire instanceof EngineOutput engine && engine.sendStored(body);
    }

    @Override
    public boolean mayBlock() {
        return !(wire instanceof EngineOutput engine) || engine.mayBlock();
    }

    @Override
    public void finishOnWorker(Closeable rest) {
        ((EngineOutput) wire).finishOnWorker(rest);
    }

    /**
     * Keeps an encoder's own flush and close from the wire, where they would commit the reply. It holds the wire weakly,
     * since the wire knows the reply and so this stream, which could then never be cleaned.
     */
    private static final class Outlet extends OutputStream {
        private final java.lang.ref.WeakReference<OutputStream> wire;

        Outlet(OutputStream wire) {
            this.wire = new java.lang.ref.WeakReference<>(wire);
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            OutputStream out = wire.get();
            if (out != null) {
                out.write(bytes, offset, length);
            }
        }

        void discard(OutputStream encoder) {
            wire.clear();
            try {
                encoder.close();
            } catch (IOException alreadyBroken) {
                // Closing was only to free its memory.
            }
        }
    }
}
