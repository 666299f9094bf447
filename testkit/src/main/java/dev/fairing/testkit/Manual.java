package dev.fairing.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README, the changelog and the pages under docs, for the tests that keep them true. */
public final class Manual {
    private static final Pattern FENCE =
            Pattern.compile("^( *)```(\\w*)\\n(.*?)^\\1```", Pattern.DOTALL | Pattern.MULTILINE);

    /** A fenced block. */
    public record Snippet(String page, String language, String text) {
        @Override
        public String toString() {
            return page + ": " + text.lines().findFirst().orElse("");
        }
    }

    private Manual() {}

    public static List<Path> pages() {
        try (Stream<Path> docs = Files.list(Repository.root().resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CHANGELOG.md").map(Repository.root()::resolve),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String read(Path page) {
        try {
            return Files.readString(page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first block of a language on one page. */
    public static Snippet snippet(String page, String language) {
        return snippets(language).stream()
                .filter(snippet -> snippet.page.equals(page))
                .findFirst()
                .orElseThrow();
    }

    public static List<Snippet> snippets(String language) {
        return pages().stream()
                .flatMap(page -> FENCE.matcher(read(page))
                        .results()
                        .map(block -> new Snippet(
                                page.getFileName().toString(),
                                block.group(2),
                                block.group(3).indent(-block.group(1).length()))))
                .filter(snippet -> snippet.language.equals(language))
                .toList();
    }
}
