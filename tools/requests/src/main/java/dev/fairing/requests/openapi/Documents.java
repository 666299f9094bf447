package dev.fairing.requests.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.files.Item;
import dev.fairing.requests.files.JsonItems;
import dev.fairing.requests.files.TextFile;
import dev.fairing.requests.files.YamlItems;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An OpenAPI document and the local files that it refers to, each read once. */
final class Documents {
    static final int MAX_CHARACTERS = 16 << 20;
    private static final int MAX_FILES = 2_000;

    /** A scheme, or the start of a share on another machine. One letter and a colon is a drive. */
    private static final Pattern ELSEWHERE = Pattern.compile("(?s)([a-zA-Z][\\w+.-]+:|[/\\\\]{2}).*");

    private final Map<Path, Part> files = new HashMap<>();

    /** @param file null for a document from a server, which must not make us read files here */
    Part parse(String name, String text, @Nullable Path file) {
        try {
            Item root = text.stripLeading().startsWith("{") ? JsonItems.read(text) : YamlItems.read(text);
            return new Part(new Part.Home(this, root, file), root);
        } catch (Item.Mistake mistake) {
            throw new ToolException(
                    name + (mistake.line > 0 ? ", line " + mistake.line : "") + ": " + mistake.getMessage());
        }
    }

    Part read(Path file) {
        Path same = file.toAbsolutePath().normalize();
        Part known = files.get(same);
        if (known == null) {
            if (files.size() == MAX_FILES) {
                throw new ToolException("the document has more than 2,000 files");
            }
            known = parse(file.toString(), TextFile.read(file, MAX_CHARACTERS), file);
            files.put(same, known);
        }
        return known;
    }

    /** The part that a {@code $ref} names. */
    Part find(Part.Home from, String reference) {
        String[] halves = reference.split("#", 2);
        Part at = halves[0].isEmpty() ? new Part(from, from.root()) : read(fileOf(from, halves[0]));
        String pointer = halves.length == 1 ? "" : decoded(halves[1]);
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            throw new ToolException("it refers to " + reference + ", which is no JSON pointer");
        }
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            at = at.isList() ? at.element(rest.getMatchingIndex()) : at.get(rest.getMatchingProperty());
        }
        if (at.isMissing()) {
            throw new ToolException("it refers to " + reference + ", which is not there");
        }
        return at;
    }

    private static Path fileOf(Part.Home from, String address) {
        String name = decoded(address);
        if (from.file() == null || ELSEWHERE.matcher(name).matches()) {
            throw new ToolException("it refers to " + address
                    + ", and only a local file's references to other local files are followed");
        }
        try {
            Path file = from.file().resolveSibling(name);
            if (Files.isRegularFile(file)) {
                return file;
            }
        } catch (InvalidPathException noName) {
            // It is reported like any other file that is not there.
        }
        throw new ToolException("it refers to " + address + ", which is no file");
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }
}
