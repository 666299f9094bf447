package dev.fairing.views.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.fairing.content.coding.Coding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;

/** What a key and a document must be. */
public final class Inputs {
    /** Packed, the largest view still fits one write to Cassandra. */
    public static final int MAX_VIEW_BYTES = 16 << 20;

    static final JsonFactory JSON = JsonFactory.builder()
            // Names are only compared, and a table of them could be flooded.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private static final int MAX_KEY_BYTES = 1024;
    private static final byte[] BOM = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private Inputs() {}

    public static String key(String key) {
        if (key.isEmpty()
                || key.getBytes(UTF_8).length > MAX_KEY_BYTES
                || key.chars().anyMatch(c -> Character.isISOControl(c) || c == 0xfffd)) {
            throw new ViewFailure(
                    400, "A key must be 1 to " + MAX_KEY_BYTES + " bytes of UTF-8, with no control character");
        }
        return key;
    }

    /** Returns one whole JSON value in UTF-8 as it is, but for a byte order mark. */
    public static byte[] json(byte[] given) {
        if (given.length > MAX_VIEW_BYTES) {
            throw new ViewFailure(413, "A view may have " + MAX_VIEW_BYTES + " bytes");
        }
        byte[] bytes = Arrays.equals(given, 0, Math.min(given.length, BOM.length), BOM, 0, BOM.length)
                ? Arrays.copyOfRange(given, BOM.length, given.length)
                : given;
        ByteBuffer undecoded = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        if (UTF_8.newDecoder().decode(undecoded, text, true).isError()) {
            throw new ViewFailure(400, "Invalid JSON at byte " + undecoded.position() + ": it is not UTF-8");
        }
        try (JsonParser parser = JSON.createParser(text.array(), 0, text.position())) {
            check(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    private static void check(JsonParser parser) throws IOException {
        try {
            if (parser.nextToken() == null) {
                throw invalid(parser.currentLocation(), "there is no value");
            }
            parser.skipChildren();
            if (parser.nextToken() != null) {
                throw invalid(parser.currentTokenLocation(), "more follows the value");
            }
        } catch (JsonProcessingException e) {
            throw invalid(
                    requireNonNullElse(e.getLocation(), parser.currentLocation()),
                    e.getOriginalMessage().replaceFirst("(?s) \\((for \\w+ starting|start marker) at.*", ""));
        }
    }

    private static ViewFailure invalid(JsonLocation at, String why) {
        return new ViewFailure(
                400, "Invalid JSON at line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + why);
    }

    /** Inflates no further than shows that a view is too large. */
    public static byte[] gunzip(byte[] packed, int offset) {
        try (InputStream in = Coding.GZIP.decoder(new ByteArrayInputStream(packed, offset, packed.length - offset))) {
            return in.readNBytes(MAX_VIEW_BYTES + 1);
        } catch (IOException e) {
            throw new ViewFailure(400, "The view is not whole gzip", e);
        }
    }
}
