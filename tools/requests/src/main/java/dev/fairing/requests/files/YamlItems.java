package dev.fairing.requests.files;

import dev.fairing.reports.ToolException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML with its aliases and merges resolved, and without YAML's guesses at the types of values. */
public final class YamlItems {
    static final int MAX_DEPTH = 200;
    /** An alias can repeat a part that itself has aliases, so a small file could stand for billions of values. */
    private static final int MAX_ITEMS = 2_000_000;

    private static final Tag BARE = new Tag("!bare");
    private static final Set<Tag> TYPED = Set.of(BARE, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL);

    private int items;

    private YamlItems() {}

    public static Item read(String text) {
        LoaderOptions limits = new LoaderOptions();
        limits.setMaxAliasesForCollections(MAX_ITEMS);
        limits.setNestingDepthLimit(MAX_DEPTH);
        limits.setCodePointLimit(Integer.MAX_VALUE);
        Resolver noGuesses = new Resolver() {
            @Override
            public Tag resolve(NodeId kind, String value, boolean bare) {
                return kind == NodeId.scalar && bare ? BARE : super.resolve(kind, value, false);
            }
        };
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(text), limits), noGuesses, limits).getSingleNode();
            return root == null ? new Item.Scalar(1, "", true) : new YamlItems().itemOf(root, 0);
        } catch (MarkedYAMLException e) {
            String problem = Stream.of(e.getContext(), e.getProblem())
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(", "));
            int line = e.getProblemMark().getLine() + 1;
            boolean hasName = text.lines().skip(line - 1L).limit(1).anyMatch(typed -> typed.contains("${"));
            throw new Item.Mistake(
                    line,
                    "It is not valid YAML: " + problem + "."
                            + (hasName ? " Between { } or [ ], put quotes around a value that has ${...}." : ""));
        } catch (YAMLException e) {
            throw new Item.Mistake(0, "It is not valid YAML: " + ToolException.reason(e) + ".");
        }
    }

    private Item itemOf(Node node, int depth) {
        int line = node.getStartMark().getLine() + 1;
        if (depth > MAX_DEPTH) {
            throw new Item.Mistake(
                    line, "It is nested more than 200 deep, or an alias is inside the value that it repeats.");
        }
        if (++items > MAX_ITEMS) {
            throw new Item.Mistake(line, "With its aliases, the file has more than 2,000,000 values.");
        }
        if (node instanceof ScalarNode scalar) {
            if (!TYPED.contains(node.getTag()) && !node.getTag().equals(Tag.STR)) {
                throw new Item.Mistake(
                        line, "The tag " + node.getTag() + " has no meaning here. Put the value in quotes without it.");
            }
            return new Item.Scalar(line, scalar.getValue(), TYPED.contains(node.getTag()));
        }
        if (node instanceof SequenceNode sequence) {
            return new Item.Sequence(
                    line,
                    sequence.getValue().stream()
                            .map(each -> itemOf(each, depth + 1))
                            .toList());
        }
        return new Item.Mapping(line, fieldsOf((MappingNode) node, depth));
    }

    /** A mapping's own keys win over merged ones, and an earlier merge wins over a later. */
    private Map<String, Item> fieldsOf(MappingNode mapping, int depth) {
        Map<String, Item> fields = new LinkedHashMap<>();
        Set<String> own = new HashSet<>();
        for (NodeTuple pair : mapping.getValue()) {
            Item key = itemOf(pair.getKeyNode(), depth + 1);
            Item value = itemOf(pair.getValueNode(), depth + 1);
            String name = key.text("a key");
            if (name.equals("<<") && ((Item.Scalar) key).bare()) {
                for (Item merged : value instanceof Item.Sequence several ? several.items() : List.of(value)) {
                    merged.fields("Only keys with values can be merged with <<.")
                            .forEach(fields::putIfAbsent);
                }
            } else if (own.add(name)) {
                fields.put(name, value);
            } else {
                throw key.wrong("The key " + name + " is given twice.");
            }
        }
        return fields;
    }
}
