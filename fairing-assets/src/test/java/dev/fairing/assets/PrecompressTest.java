package dev.fairing.assets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.content.coding.Coding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrecompressTest {
    @TempDir
    Path folder;

    private final Queue<String> progress = new java.util.concurrent.ConcurrentLinkedQueue<>();

    private void assertVariantsHold(String name, String text) throws IOException {
        for (Coding coding : Coding.values()) {
            try (InputStream in = coding.decoder(Files.newInputStream(folder.resolve(name + coding.extension())))) {
                assertThat(in).hasContent(text);
            }
        }
    }

    @Test
    void itWritesWhatGainsSkipsWhatIsCurrentAndFollowsEveryChange() throws IOException {
        byte[] noise = new byte[5000];
        new SplittableRandom(1).nextBytes(noise);
        Files.write(folder.resolve("noise.bin"), noise);
        Files.writeString(folder.resolve("tiny.txt"), "a".repeat(100));
        Files.writeString(folder.resolve(".env"), "a".repeat(5000));
        Path script =
                Files.writeString(Files.createDirectory(folder.resolve("js")).resolve("app.js"), "a".repeat(5000));
        assertThat(Precompress.folder(folder, progress::add))
                .startsWith("1 files compressed, 0 already current, 2 with nothing to gain")
                .contains("of 5,000 bytes, saving");
        assertThat(progress).hasSize(3);
        assertThat(folder.toFile().list()).containsOnly("noise.bin", "tiny.txt", ".env", "js");
        assertVariantsHold("js/app.js", "a".repeat(5000));
        assertThat(Precompress.folder(folder, progress::add)).startsWith("0 files compressed, 1 already current");

        Files.setLastModifiedTime(Files.writeString(script, "b".repeat(5000)), FileTime.fromMillis(1000));
        Precompress.folder(folder, progress::add);
        assertVariantsHold("js/app.js", "b".repeat(5000));

        Files.writeString(script, "c");
        Precompress.folder(folder, progress::add);
        assertThat(folder.resolve("js").toFile().list()).containsOnly("app.js");
    }
}
