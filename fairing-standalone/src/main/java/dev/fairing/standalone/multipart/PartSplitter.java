package dev.fairing.standalone.multipart;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.shaded.org.eclipse.jetty.http.HttpException;
import dev.fairing.shaded.org.eclipse.jetty.http.MultiPart;
import dev.fairing.shaded.org.eclipse.jetty.io.Content;
import dev.fairing.standalone.message.HeaderMap;
import jakarta.ws.rs.core.MultivaluedMap;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Passes a multipart body through Jetty's parser, within our limits, and words that parser's failures for a client. */
final class PartSplitter implements MultiPart.Parser.Listener {
    /** Takes the parts of a body in their order. */
    interface Receiver {
        void begin(MultivaluedMap<String, String> headers) throws IOException;

        void content(ByteBuffer bytes) throws IOException;

        void end();
    }

    private static final int MAX_BOUNDARY = 70;
    private static final int MAX_HEADER_BYTES = 8 * 1024;
    private static final int MAX_HEADER_LINES = 32;
    private static final int BUFFER_BYTES = 16 * 1024;

    private final Receiver receiver;
    private MultivaluedMap<String, String> headers = new HeaderMap<>();
    private int headerLines;
    /** The parser swallows what a listener throws, so the first failure waits here until the parser returns. */
    private @Nullable IOException failure;

    private PartSplitter(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Reads to the end of the stream, which keeps the connection usable and shows whether the body arrived whole. */
    static void split(InputStream body, @Nullable String boundary, Receiver receiver) throws IOException {
        if (!isBoundary(boundary)) {
            throw malformed("its Content-Type needs a boundary of 1 to " + MAX_BOUNDARY + " ASCII characters");
        }
        PartSplitter splitter = new PartSplitter(receiver);
        MultiPart.Parser parser = new MultiPart.Parser(boundary, splitter);
        parser.setPartHeadersMaxLength(MAX_HEADER_BYTES);
        parser.setMaxParts(-1);
        byte[] buffer = new byte[BUFFER_BYTES];
        int held = 0;
        for (boolean last = false; !last; ) {
            int length = held + body.readNBytes(buffer, held, buffer.length - held);
            last = length < buffer.length;
            held = last ? 0 : undecidedBytes(buffer);
            parser.parse(Content.Chunk.from(ByteBuffer.wrap(buffer, 0, length - held), last));
            if (splitter.failure != null) {
                throw splitter.failure;
            }
            System.arraycopy(buffer, length - held, buffer, 0, held);
        }
    }

    /**
     * How many bytes at the end of a full buffer may be the start of a boundary's line. They go with the next buffer.
     * Jetty 12.1 adds a line feed to a part that begins with a dash, if its input is cut just after that dash.
     */
    private static int undecidedBytes(byte[] buffer) {
        for (int count = 1; count <= MAX_BOUNDARY + 2; count++) {
            if (buffer[buffer.length - count - 1] == '\n') {
                return count;
            }
        }
        return 0;
    }

    static boolean isBoundary(@Nullable String text) {
        return text != null
                && !text.isEmpty()
                && text.length() <= MAX_BOUNDARY
                && text.chars().allMatch(c -> c >= ' ' && c < 127);
    }

    static RequestBodyException malformed(String cause) {
        return new RequestBodyException(400, "The multipart body is malformed: " + cause);
    }

    @Override
    public void onPartBegin() {
        headers = new HeaderMap<>();
        headerLines = 0;
    }

    @Override
    public void onPartHeader(String name, String value) {
        unlessFailed(() -> {
            if (++headerLines > MAX_HEADER_LINES) {
                throw new RequestBodyException(413, "A part has more than " + MAX_HEADER_LINES + " headers");
            }
            if (!PartHeaders.isName(name)) {
                throw malformed("a part's header has no name");
            }
            headers.add(name, value);
        });
    }

    @Override
    public void onPartHeaders() {
        unlessFailed(() -> receiver.begin(headers));
    }

    @Override
    public void onPartContent(Content.Chunk chunk) {
        unlessFailed(() -> receiver.content(chunk.getByteBuffer().duplicate()));
    }

    @Override
    public void onPartEnd() {
        unlessFailed(receiver::end);
    }

    @Override
    public void onFailure(Throwable cause) {
        unlessFailed(() -> {
            if (cause instanceof EOFException) {
                throw malformed("it ends before its closing boundary");
            } else if (cause instanceof HttpException refusal) {
                throw malformed(refusal.getReason());
            } else if (cause instanceof IllegalStateException) {
                throw new RequestBodyException(413, "A part has more than " + MAX_HEADER_BYTES + " bytes of headers");
            }
            throw new IOException("The multipart parser failed", cause);
        });
    }

    private interface Step {
        void run() throws IOException;
    }

    private void unlessFailed(Step step) {
        try {
            if (failure == null) {
                step.run();
            }
        } catch (IOException e) {
            failure = e;
        } catch (RuntimeException | Error e) {
            failure = new IOException("A part could not be stored", e);
        }
    }
}
