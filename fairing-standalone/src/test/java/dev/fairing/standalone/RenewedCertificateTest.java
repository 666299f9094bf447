package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.netty.Tls;
import dev.fairing.testkit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class RenewedCertificateTest extends ServerTest {
    @TempDir
    Path folder;

    /** Whether a new connection gets this certificate. */
    private boolean shows(Keys keys) throws Exception {
        try (SSLSocket socket =
                (SSLSocket) keys.clientContext(null).getSocketFactory().createSocket("127.0.0.1", server.port())) {
            socket.startHandshake();
            return true;
        } catch (SSLException another) {
            return false;
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.write(to, Files.readAllBytes(from));
    }

    @Test
    void filesThatAreWrittenOverCountOnceBothFitAndBrokenOnesNever() throws Exception {
        Keys first = Keys.create(folder, "first");
        Keys second = Keys.create(folder, "second");
        builder.tls(
                Tls.fromPem(first.certificatePem(), first.keyPem()).allowClientCertificates(second.certificatePem()));
        serve();
        try (Logged log = new Logged()) {
            copy(second.certificatePem(), first.certificatePem());
            await().until(() -> log.text().contains("is not the key of the first certificate"));
            assertThat(shows(first)).isTrue();
            copy(second.keyPem(), first.keyPem());
            await().until(() -> shows(second));
            Files.writeString(first.certificatePem(), "broken");
            await().until(() -> log.warnings().stream().anyMatch(line -> line.contains("first.crt cannot be used")));
            assertThat(shows(second)).isTrue();
        }
    }

    @Test
    void aSwappedLinkCountsAsInAKubernetesVolume() throws Exception {
        Keys first = Keys.create(Files.createDirectory(folder.resolve("old")), "tls");
        Keys second = Keys.create(Files.createDirectory(folder.resolve("new")), "tls");
        Files.setLastModifiedTime(second.keyStore(), Files.getLastModifiedTime(first.keyStore()));
        Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("old"));
        builder.tls(Tls.fromKeyStore(
                Files.createSymbolicLink(folder.resolve("tls.p12"), Path.of("..data/tls.p12")), Keys.PASSWORD));
        serve();
        assertThat(shows(second)).isFalse();
        Files.move(
                Files.createSymbolicLink(folder.resolve("..next"), Path.of("new")),
                data,
                StandardCopyOption.ATOMIC_MOVE);
        await().until(() -> shows(second));
    }
}
