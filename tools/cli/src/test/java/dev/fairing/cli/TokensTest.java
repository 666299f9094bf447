package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class TokensTest {
    @TempDir
    Path folder;

    @Test
    void eachCommandPrintsItsResultAndExitsByItsOutcome() throws Exception {
        Path log = folder.resolve("changes.log");
        try (Serving server = Serving.start(folder, "tokens", "serve", "--change-log", log.toString())) {
            assertThat(Files.readString(server.jvm().err())).contains("in memory");
            """
            register k 5                | 0 | granted, 5 remaining
            register k 9                | 1 | fairing: conflict: The key has a stock already. Restock it, or delete it first
            reduce k 2 --id a           | 0 | granted, 3 remaining
            reduce k 2 --id a           | 0 | granted, 3 remaining (as first answered)
            reduce k --id a             | 2 | fairing: invalid: The id was used on this key with other arguments
            reduce k 4                  | 3 | sold out, 3 remaining
            release k                   | 0 | granted, 4 remaining
            restock k 6                 | 0 | granted, 10 remaining
            reserve k r 3 --ttl 1h      | 0 | granted, 7 remaining
            reserve k s --ttl 1h        | 0 | granted, 6 remaining
            commit k s                  | 0 | granted, 6 remaining
            cancel k r                  | 0 | granted, 9 remaining
            query k --json              | 0 | {"type":"query","key":"k","outcome":"granted","remaining":9}
            delete k                    | 0 | granted
            query k                     | 1 | fairing: unknown key: No stock has this key
            """.lines().map(line -> line.split(" +\\| ", -1)).forEach(step -> {
                Tool tool = tokens(step[0] + " --server 127.0.0.1:" + server.port());
                assertThat(tool.status() + " " + (tool.out() + tool.err()).strip())
                        .as(step[0])
                        .isEqualTo(step[1] + " " + step[2]);
            });
            assertThat(RawClient.call(server.adminPort(), "PUT /tokens/k?count=1", null)
                            .status())
                    .isEqualTo(200);
            assertThat(RawClient.call(server.adminPort(), "POST /tokens/k/reduce", null, "Origin: null")
                            .status())
                    .isEqualTo(403);
            assertThat(RawClient.call(server.adminPort(), "GET /healthcheck", null)
                            .summary())
                    .startsWith("200")
                    .contains("tokens");
            assertThat(RawClient.call(server.adminPort(), "GET /metrics", null).text())
                    .contains("fairing_tokens_sold_out 1");
            server.stop();
            assertThat(Files.readAllLines(log)).hasSize(11);

            Tool late = tokens("reduce k --timeout 300ms --server 127.0.0.1:" + server.port());
            assertThat(late.status()).isEqualTo(4);
            assertThat(late.err()).contains("Cannot reach", "never sent", "Repeat it with --id");
        }
    }

    @Test
    void theLoadToolAndTheCommandsSpeakTlsAndShowTheSecret() throws Exception {
        Keys keys = Keys.create(folder, "server");
        Path secret = Files.writeString(folder.resolve("secret"), "open sesame\n");
        Path fromWindows = Files.writeString(folder.resolve("secret.txt"), "\uFEFFopen sesame\r\n\r\n");
        try (Serving server = Serving.start(
                folder,
                "tokens",
                "serve",
                "--secret-file",
                secret.toString(),
                "--tls-cert",
                keys.certificatePem().toString(),
                "--tls-key",
                keys.keyPem().toString())) {
            String to = " --cacert " + keys.certificatePem() + " --server localhost:" + server.port();
            assertThat(tokens("register a/b 15" + to).err()).contains("denied");
            assertThat(tokens("register a/b 15 --secret-file " + fromWindows + to)
                            .status())
                    .isZero();
            assertThat(RawClient.call(server.adminPort(), "GET /tokens/a%2Fb", null)
                            .status())
                    .isEqualTo(401);
            assertThat(RawClient.call(
                                    server.adminPort(), "GET /tokens/a%2Fb", null, "Authorization: Bearer open sesame")
                            .status())
                    .isEqualTo(200);

            String url = "tokens+tls://localhost:" + server.port();
            Tool load = Tool.load(url + "/a/b", "--secret-file", secret, "--cacert", keys.certificatePem());
            assertThat(load.out())
                    .contains("Tokens over TLS")
                    .containsPattern("granted\\D+15\\D+sold_out\\D+5|15\\D+granted\\D+5\\D+sold_out");
            assertThat(load.status()).isZero();
            Tool absent = Tool.load(url + "/absent", "--secret-file", secret, "-k", "-X", "query", "--no-ids");
            assertThat(absent.out()).contains("No stock has this key");
            assertThat(absent.status()).isEqualTo(1);
        }
    }

    private static Tool tokens(String arguments) {
        return Tool.run((Object[]) ("tokens " + arguments).split(" ", -1));
    }
}
