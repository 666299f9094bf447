package dev.fairing.views.document;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The fields to keep of a document, as a tree. A node with no children keeps all below it, and arrays pass their
 * elements through the same node.
 */
public record Fields(SortedMap<String, Fields> children) {
    private static final int MAX_FIELDS = 100;
    private static final int MAX_DEPTH = 20;

    /** Reads a list such as {@code id,items.price}. */
    public static Fields parse(String list) {
        String[] paths = list.split(",", -1);
        if (paths.length > MAX_FIELDS) {
            throw new ViewFailure(400, "At most " + MAX_FIELDS + " fields can be named");
        }
        Fields root = new Fields(new TreeMap<>());
        for (String path : paths) {
            List<String> names =
                    Stream.of(path.split("\\.", -1)).map(String::strip).toList();
            if (names.contains("") || names.size() > MAX_DEPTH) {
                throw new ViewFailure(
                        400, "A field must be 1 to " + MAX_DEPTH + " names joined by dots, as in id,items.price");
            }
            root.add(names);
        }
        return root;
    }

    private void add(List<String> names) {
        Fields child = children.get(names.get(0));
        if (names.size() == 1) {
            children.put(names.get(0), new Fields(new TreeMap<>()));
        } else if (child == null || !child.children.isEmpty()) {
            children.computeIfAbsent(names.get(0), unused -> new Fields(new TreeMap<>()))
                    .add(names.subList(1, names.size()));
        }
    }

    /** Streams through valid JSON, and builds no tree of it. */
    public byte[] project(byte[] json) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        try (JsonParser in = Inputs.JSON.createParser(json);
                JsonGenerator out = Inputs.JSON.createGenerator(kept)) {
            in.nextToken();
            copy(in, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return kept.toByteArray();
    }

    private void copy(JsonParser in, JsonGenerator out) throws IOException {
        JsonToken token = in.currentToken();
        if (token.isNumeric()) {
            // As it was written, since a double would round it.
            out.writeNumber(in.getText());
            return;
        }
        out.copyCurrentEvent(in);
        if (token.isStructStart()) {
            while (!in.nextToken().isStructEnd()) {
                copyMember(in, out);
            }
            out.copyCurrentEvent(in);
        }
    }

    private void copyMember(JsonParser in, JsonGenerator out) throws IOException {
        Fields below = this;
        if (in.currentToken() == JsonToken.FIELD_NAME) {
            below = children.isEmpty() ? this : children.get(in.currentName());
            if (below != null) {
                out.copyCurrentEvent(in);
            }
            in.nextToken();
        }
        if (below == null) {
            in.skipChildren();
        } else {
            below.copy(in, out);
        }
    }
}
