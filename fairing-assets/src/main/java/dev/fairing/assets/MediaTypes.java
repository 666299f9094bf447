package dev.fairing.assets;

import static java.util.Objects.requireNonNullElse;

import jakarta.ws.rs.core.MediaType;
import java.net.URLConnection;
import java.util.Locale;
import java.util.Map;

/** Types by file extension: the web's own, which JDK 17 lacks or has wrong, and then the JDK's. */
final class MediaTypes {
    private static final Map<String, String> WEB = Map.ofEntries(
            Map.entry("js", "text/javascript"),
            Map.entry("mjs", "text/javascript"),
            Map.entry("css", "text/css"),
            Map.entry("md", "text/markdown"),
            Map.entry("csv", "text/csv"),
            Map.entry("json", "application/json"),
            Map.entry("map", "application/json"),
            Map.entry("webmanifest", "application/manifest+json"),
            Map.entry("yaml", "application/yaml"),
            Map.entry("yml", "application/yaml"),
            Map.entry("wasm", "application/wasm"),
            Map.entry("gz", "application/gzip"),
            Map.entry("zst", "application/zstd"),
            Map.entry("svg", "image/svg+xml"),
            Map.entry("ico", "image/x-icon"),
            Map.entry("webp", "image/webp"),
            Map.entry("avif", "image/avif"),
            Map.entry("woff", "font/woff"),
            Map.entry("woff2", "font/woff2"),
            Map.entry("ttf", "font/ttf"),
            Map.entry("otf", "font/otf"),
            Map.entry("mp4", "video/mp4"),
            Map.entry("webm", "video/webm"));

    private MediaTypes() {}

    static String of(String file) {
        String extension = file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        String type = WEB.get(extension);
        if (type == null) {
            type = requireNonNullElse(
                    URLConnection.guessContentTypeFromName("file." + extension), MediaType.APPLICATION_OCTET_STREAM);
        }
        return type.startsWith("text/") ? type + ";charset=utf-8" : type;
    }
}
