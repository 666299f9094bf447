package dev.fairing.load.mix;

import dev.fairing.load.run.LoadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a user's file as UTF-8, or as UTF-16 if its byte order mark says so. */
public final class TextFile {
    private TextFile() {}

    public static String read(Path file, long mostBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((int) mostBytes + 1);
            if (bytes.length > mostBytes) {
                throw new LoadException(
                        file + " is larger than the " + (mostBytes >> 20) + " MiB that such a file may have.");
            }
            StringWriter text = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new LoadException(file + " is not in UTF-8. Save it in that encoding.");
        } catch (IOException e) {
            throw new LoadException("Cannot read " + file, e);
        }
    }
}
