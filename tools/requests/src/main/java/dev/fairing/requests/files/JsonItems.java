package dev.fairing.requests.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON, and keeps each number as it was typed. */
public final class JsonItems {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(YamlItems.MAX_DEPTH)
                    .build())
            .build();

    private JsonItems() {}

    public static Item read(String text) {
        try (JsonParser parser = JSON.createParser(text)) {
            Item root = parser.nextToken() == null ? new Item.Scalar(1, "", true) : itemOf(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more follows after its end");
            }
            return root;
        } catch (JsonProcessingException e) {
            throw new Item.Mistake(
                    e.getLocation() == null ? 0 : e.getLocation().getLineNr(),
                    "It is not valid JSON: " + e.getOriginalMessage().replaceFirst(" \\([^(]*\\[Source.*", "") + ".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Item itemOf(JsonParser parser) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        if (parser.isExpectedStartArrayToken()) {
            List<Item> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(itemOf(parser));
            }
            return new Item.Sequence(line, items);
        }
        if (parser.isExpectedStartObjectToken()) {
            Map<String, Item> fields = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                fields.put(name, itemOf(parser));
            }
            return new Item.Mapping(line, fields);
        }
        return new Item.Scalar(line, parser.getText(), !parser.hasToken(JsonToken.VALUE_STRING));
    }
}
