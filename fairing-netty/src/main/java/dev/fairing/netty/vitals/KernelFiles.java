package dev.fairing.netty.vitals;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the small files through which Linux reports on itself. On other systems they all seem empty. */
final class KernelFiles {
    private KernelFiles() {}

    static String text(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException notOnThisSystem) {
            return "";
        }
    }

    static List<String> words(Path file) {
        return List.of(text(file).split("\\s+", -1));
    }

    static List<String> namesIn(Path folder) {
        return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
    }

    /** Returns -1 if the word is missing, or is no number. */
    static long number(List<String> words, int index) {
        return index < words.size() && words.get(index).matches("\\d{1,18}") ? Long.parseLong(words.get(index)) : -1;
    }

    /** The number that follows a name, or -1. */
    static long numberAfter(List<String> words, String name) {
        return words.contains(name) ? number(words, words.indexOf(name) + 1) : -1;
    }
}
