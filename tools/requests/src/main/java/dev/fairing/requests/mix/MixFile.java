package dev.fairing.requests.mix;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Login;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Values;
import dev.fairing.requests.files.Item;
import dev.fairing.requests.files.JsonItems;
import dev.fairing.requests.files.TextFile;
import dev.fairing.requests.files.YamlItems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a mix from YAML or JSON. docs/requests.md has the format. */
public final class MixFile {
    private static final int MAX_REQUESTS = 10_000;
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern RANGE = Pattern.compile("(-?\\d{1,18}) *\\.\\. *(-?\\d{1,18})");
    private static final String NO_LIST =
            "It must be a list of 1 to 10,000 requests, or have one under the key 'requests'. A request is such as {\"path\": \"/items\"}.";

    private final Path file;
    private final Placeholders placeholders;
    private final EntryReader reader;

    private MixFile(Path file, @Nullable Map<String, String> environment, Leftovers leftovers) {
        this.file = file;
        this.placeholders = new Placeholders(environment, leftovers);
        this.reader = new EntryReader(file, placeholders);
    }

    public static Mix read(Path file, Map<String, String> environment) {
        try {
            Leftovers leftovers = new Leftovers("Values in " + file + " that may not be what was meant", 10);
            Item root = parse(file, leftovers);
            return root instanceof Item.Mapping
                    ? new MixFile(file, environment, leftovers).withValues(root)
                    : new MixFile(file, null, leftovers).mixOf(root, null);
        } catch (Item.Mistake mistake) {
            throw new ToolException(
                    file + (mistake.line > 0 ? ", line " + mistake.line : "") + ": " + mistake.getMessage());
        }
    }

    private static Item parse(Path file, Leftovers leftovers) {
        String text = TextFile.read(file, MAX_BYTES);
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return YamlItems.read(text);
        }
        try {
            return JsonItems.read(text);
        } catch (Item.Mistake notJson) {
            // A mix of any name may be YAML, which also allows comments and a last comma in what looks like JSON.
            try {
                Item root = YamlItems.read(text);
                if (root instanceof Item.Scalar) {
                    throw notJson;
                }
                leftovers.note(file + ", line " + notJson.line + ": " + notJson.getMessage() + " It was read as YAML.");
                return root;
            } catch (Item.Mistake notYamlEither) {
                throw notJson;
            }
        }
    }

    private Mix withValues(Item root) {
        if (root.fields(NO_LIST).keySet().stream().noneMatch(key -> key.strip().equalsIgnoreCase("requests"))) {
            throw root.wrong(NO_LIST);
        }
        Map<String, Item> parts = root.fields(List.of("requests", "values", "login"), NO_LIST);
        Item values = parts.get("values");
        if (values != null) {
            values.fields("The values must be names, each with a range or a CSV file, as in 'id: 1..1000'.")
                    .forEach((name, value) -> placeholders.tables.put(newName(name, value), tableOf(name, value)));
        }
        Item login = parts.get("login");
        return mixOf(parts.getOrDefault("requests", root), login == null ? null : loginOf(login));
    }

    private String newName(String name, Item item) {
        if (!name.matches(Placeholders.NAME) || placeholders.tables.containsKey(name)) {
            throw item.wrong("'" + name + "' cannot name a value. Use letters, digits and _, and each name once.");
        }
        return name;
    }

    private Values.Table tableOf(String name, Item item) {
        String text = item.text(name).strip();
        Matcher range = RANGE.matcher(text);
        if (range.matches()) {
            Values.Range numbers = new Values.Range(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)));
            if (numbers.size() < 1) {
                throw item.wrong("The range " + text + " ends before it starts.");
            }
            return numbers;
        }
        try {
            return new CsvTable(file.resolveSibling(text));
        } catch (ToolException | InvalidPathException e) {
            throw item.wrong((text.matches("(?i).*\\.[ct]sv")
                            ? ""
                            : "The value " + name + " must be a range such as 1..1000, or a CSV file. ")
                    + e.getMessage());
        }
    }

    private Login loginOf(Item item) {
        Map<String, Item> fields = item.fields(
                Stream.concat(EntryReader.KEYS.stream(), Stream.of("take")).toList(), EntryReader.NO_KEYS);
        Entry entry = reader.read(fields);
        String noTake = "The login must say what to take from its reply, as in 'take: {token: $.access_token}'.";
        if (!fields.containsKey("take")) {
            throw item.wrong(noTake);
        }
        Map<String, Login.Place> take = new LinkedHashMap<>();
        fields.get("take").fields(noTake).forEach((name, place) -> take.put(newName(name, place), Login.place(place)));
        placeholders.fromLogin.addAll(take.keySet());
        return new Login(entry, take);
    }

    private Mix mixOf(Item list, @Nullable Login login) {
        if (!(list instanceof Item.Sequence requests)
                || requests.items().isEmpty()
                || requests.items().size() > MAX_REQUESTS) {
            throw list.wrong(NO_LIST);
        }
        List<Entry> entries = new ArrayList<>();
        for (Item request : requests.items()) {
            try {
                entries.add(reader.read(request.fields(EntryReader.KEYS, EntryReader.NO_KEYS)));
            } catch (Item.Mistake mistake) {
                throw new ToolException(file + ", line " + mistake.line + ", request " + (entries.size() + 1) + ": "
                        + mistake.getMessage());
            }
        }
        entries.removeIf(entry -> entry.weight() == 0);
        if (entries.isEmpty()) {
            throw new ToolException(file + " has no request with a weight above 0.");
        }
        return new Mix(
                entries,
                new Values(placeholders.tables, login, List.copyOf(placeholders.secrets)),
                placeholders.leftovers);
    }
}
