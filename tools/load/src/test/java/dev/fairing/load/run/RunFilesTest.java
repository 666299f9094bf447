package dev.fairing.load.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunFilesTest {
    @TempDir
    Path folder;

    private Run read(String text) throws IOException {
        return RunFiles.read(Files.writeString(folder.resolve("run.json"), text));
    }

    @Test
    void aRunOfFormat1OpensWhole() throws IOException {
        Run run = RunFiles.read(Runs.FORMAT_1);
        assertThat(run.measurement().ok()).isEqualTo(3000);
        RunFiles.write(run, folder.resolve("again.json"));
        assertThat(folder.resolve("again.json")).hasSameTextualContentAs(Runs.FORMAT_1);
    }

    @Test
    void anEditorsBomAndLineEndsChangeNothing() throws IOException {
        assertThat(read("\uFEFF" + Files.readString(Runs.FORMAT_1).replace("\n", "\r\n")))
                .isEqualTo(RunFiles.read(Runs.FORMAT_1));
    }

    @Test
    void anotherFileOrADamagedOneIsNamedAsSuch() throws IOException {
        String whole = Files.readString(Runs.FORMAT_1);
        assertThatThrownBy(() -> read("")).hasMessageContaining("no formatVersion");
        assertThatThrownBy(() -> read("{\"formatVersion\": 2}")).hasMessageContaining("newer Fairing");
        assertThatThrownBy(() -> read(whole.substring(0, 500))).hasMessageContaining("not a whole saved run");
        assertThatThrownBy(() -> read(whole.replace("\"scheduled\"", "\"planned\"")))
                .hasMessageContaining("scheduled");
        assertThatThrownBy(() -> read(whole.replace("\"HTTP/1.1\"", "null"))).hasMessageContaining("protocol is null");
    }
}
