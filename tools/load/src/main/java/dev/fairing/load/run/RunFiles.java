package dev.fairing.load.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Saves runs as JSON, and opens them. */
public final class RunFiles {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final Set<String> NULLABLE = Set.of("profile", "search", "limit");

    private RunFiles() {}

    public static JsonNode toTree(Run run) {
        return JSON.valueToTree(run);
    }

    public static void write(Run run, Path file) {
        try {
            Files.writeString(file, toTree(run).toPrettyString() + "\n");
        } catch (IOException e) {
            throw new ToolException("Cannot write " + file, e);
        }
    }

    public static Run read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode tree = JSON.readTree(in);
            JsonNode version = tree.path("formatVersion");
            if (!version.isInt() || version.intValue() < 1) {
                throw new ToolException(
                        file + " is not a saved run, as it has no formatVersion. Make one with load --json.");
            }
            if (version.intValue() > Run.FORMAT_VERSION) {
                throw new ToolException(file + " has format " + version + ", which needs a newer Fairing.");
            }
            refuseNulls(file, "", tree);
            // These fields are left out when they are empty, and Fairing 0.1.0 never wrote them.
            ((ObjectNode) tree).putIfAbsent("entries", JSON.createArrayNode());
            if (tree.get("search") instanceof ObjectNode search) {
                search.putIfAbsent("interrupted", BooleanNode.FALSE);
            }
            return JSON.treeToValue(tree, Run.class);
        } catch (JsonProcessingException e) {
            throw new ToolException(file + " is not a whole saved run", e);
        } catch (IOException e) {
            throw new ToolException("Cannot read " + file, e);
        }
    }

    private static void refuseNulls(Path file, String name, JsonNode node) {
        if (node.isNull() && !NULLABLE.contains(name)) {
            throw new ToolException(file + " is not a whole saved run: " + name + " is null");
        }
        if (node.isArray()) {
            node.forEach(element -> refuseNulls(file, name + "[]", element));
        }
        node.properties().forEach(field -> refuseNulls(file, field.getKey(), field.getValue()));
    }
}
