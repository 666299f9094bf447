package dev.fairing.requests.mix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Check;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Template;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.files.Item;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the requests of one mix file. */
final class EntryReader {
    static final List<String> KEYS =
            List.of("name", "path", "method", "weight", "headers", "body", "bodyFile", "status", "contains");
    static final String NO_KEYS = "It must have keys, as in 'path: /items'.";

    private static final long MAX_TOTAL_BYTES = 256 << 20;
    /** Only checks the form of a path, before the real servers are known. */
    private static final Url ANY_SERVER = Url.parse("localhost");

    private final Path file;
    private final Placeholders placeholders;
    private long totalBytes;

    EntryReader(Path file, Placeholders placeholders) {
        this.file = file;
        this.placeholders = placeholders;
    }

    Entry read(Map<String, Item> fields) {
        Item body = fields.get("body");
        Item bodyFile = fields.get("bodyFile");
        if (body != null && bodyFile != null) {
            throw body.wrong("It has both body and bodyFile. Keep one.");
        }
        String method = requireNonNullElse(text(fields, "method"), body == null && bodyFile == null ? "GET" : "POST")
                .toUpperCase(Locale.ROOT);
        Template path = path(fields.get("path"));
        List<Map.Entry<String, Template>> headers = headers(fields.get("headers"));
        Template text = body == null ? null : body(body, headers);
        byte[] stored = bodyFile == null ? new byte[0] : stored(bodyFile);
        boolean varies = Stream.concat(Stream.of(path, text), headers.stream().map(Map.Entry::getValue))
                .filter(Objects::nonNull)
                .flatMap(Template::names)
                .anyMatch(placeholders::isDrawn);
        return new Entry(
                requireNonNullElse(
                        text(fields, "name"),
                        Secrets.hide((method + " " + requireNonNullElse(text(fields, "path"), "")).strip())),
                method,
                weight(fields.get("weight")),
                check(fields.get("status"), fields.get("contains")),
                varies,
                (server, values) -> new Request(
                        method,
                        path == null ? server.target() : server.targetOf(path.fill(values)),
                        headers.stream()
                                .map(header -> Map.entry(
                                        header.getKey(), header.getValue().fill(values)))
                                .toList(),
                        text == null ? stored : text.fill(values).getBytes(UTF_8)));
    }

    private static @Nullable String text(Map<String, Item> fields, String key) {
        Item value = fields.get(key);
        return value == null ? null : value.text(key).strip();
    }

    private Template template(Item item, String text, Template.Escape values) {
        return counted(item, placeholders.append(new Template(), item, text, Template.Escape.NONE, values));
    }

    private Template counted(Item item, Template template) {
        totalBytes += template.length();
        if (totalBytes > MAX_TOTAL_BYTES) {
            throw item.wrong("With its aliases, the file's requests are larger than 256 MiB together.");
        }
        return template;
    }

    private @Nullable Template path(@Nullable Item item) {
        if (item == null) {
            return null;
        }
        String typed = item.text("path").strip();
        if (typed.contains("${") && !placeholders.areFilledIn()) {
            throw item.wrong("To have ${...} filled in, put the list under the key 'requests'.");
        }
        Template path = template(item, typed, Template.Escape.URL);
        try {
            ANY_SERVER.targetOf(path.fill(name -> "1"));
        } catch (ToolException e) {
            throw item.wrong(String.valueOf(e.getMessage()));
        }
        return path;
    }

    private List<Map.Entry<String, Template>> headers(@Nullable Item item) {
        List<Map.Entry<String, Template>> headers = new ArrayList<>();
        if (item != null) {
            item.fields("Its headers must be names with values, as in 'Accept: text/html'.")
                    .forEach((name, value) -> headers.add(Map.entry(
                            name.strip(),
                            template(
                                    value,
                                    value.isNull() ? "" : value.text(name).strip(),
                                    Template.Escape.NONE))));
        }
        return headers;
    }

    /** Adds the Content-Type of a body that becomes JSON to the headers. */
    private Template body(Item body, List<Map.Entry<String, Template>> headers) {
        Optional<String> type = headers.stream()
                .filter(header -> header.getKey().equalsIgnoreCase("Content-Type"))
                .map(header -> header.getValue().fill(name -> "").toLowerCase(Locale.ROOT))
                .findFirst();
        if (body instanceof Item.Scalar scalar) {
            // As with curl, text with no type of its own is sent as a form.
            String sentAs = type.orElse("urlencoded");
            return template(
                    body,
                    scalar.typed(),
                    sentAs.contains("json")
                            ? Template.Escape.JSON_TEXT
                            : sentAs.contains("urlencoded") ? Template.Escape.URL : Template.Escape.NONE);
        }
        if (type.isEmpty()) {
            headers.add(0, Map.entry("Content-Type", new Template().append("application/json")));
        }
        return counted(body, JsonBody.of(body, placeholders));
    }

    private byte[] stored(Item bodyFile) {
        try {
            return Request.bodyFrom(file.resolveSibling(bodyFile.text("bodyFile")));
        } catch (ToolException | InvalidPathException e) {
            throw bodyFile.wrong(String.valueOf(e.getMessage()));
        }
    }

    private static double weight(@Nullable Item item) {
        if (item == null) {
            return 1;
        }
        String typed = item.text("weight").strip();
        String digits = typed.replace("_", "");
        double weight = digits.matches("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(digits) : -1;
        if (weight < 0 || weight > 1e9) {
            throw item.wrong("Its weight is " + typed + ". Give a number from 0 to 1,000,000,000.");
        }
        return weight;
    }

    private static Check check(@Nullable Item status, @Nullable Item contains) {
        if (status == null && contains == null) {
            return Check.USUAL;
        }
        return new Check(
                status == null ? Check.USUAL.status() : statuses(status)::contains,
                contains == null ? null : contains.text("contains"),
                true,
                0);
    }

    private static Set<Integer> statuses(Item status) {
        Set<Integer> statuses = new HashSet<>();
        for (Item each :
                status instanceof Item.Sequence several && !several.items().isEmpty()
                        ? several.items()
                        : List.of(status)) {
            if (!(each instanceof Item.Scalar scalar && scalar.typed().strip().matches("[2-5]\\d\\d"))) {
                throw each.wrong("Its status must be a number from 200 to 599, or a list of them, as in [200, 404].");
            }
            statuses.add(Integer.valueOf(scalar.typed().strip()));
        }
        return statuses;
    }
}
