package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.cancel;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.reserve;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import dev.fairing.testkit.Warnings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access lists, TLS and client certificates, on one node, through Sentinels and on a cluster. */
@Tag("slow")
class RedisLoginTest extends WithRedis {
    private static Keys server;
    private static Keys client;
    private static Keys stranger;

    private final Warnings warnings = keep(new Warnings("dev.fairing.tokens"));

    @BeforeAll
    static void makeKeys(@TempDir Path keys) throws Exception {
        server = Keys.create(keys, "server");
        client = Keys.create(keys, "client");
        stranger = Keys.create(keys, "stranger");
        Files.writeString(
                authorities(), Files.readString(server.certificatePem()) + Files.readString(client.certificatePem()));
    }

    private static Path authorities() {
        return server.keyPem().resolveSibling("authorities.crt");
    }

    /** With Redis's default, which asks every client for a certificate. */
    private static String tls(int port) {
        return "tls-port %s\ntls-cert-file %s\ntls-key-file %s\ntls-ca-cert-file %s"
                .formatted(port, server.certificatePem(), server.keyPem(), authorities());
    }

    /** The user that the manual shows. */
    private static String user() {
        return Manual.snippet("tokens.md", "text")
                .text()
                .strip()
                .replace("ACL SETUSER", "user")
                .replace("PASSWORD", "own");
    }

    private static TokenServiceBuilder at(String uri) {
        return on(0).redis(uri).redisAuthorities(server.certificatePem());
    }

    private static TokenServiceBuilder certified(String uri) {
        return at(uri).redisCertificate(client.certificatePem(), client.keyPem());
    }

    private static void expectRefusal(TokenServiceBuilder settings, String why) {
        assertThatThrownBy(settings::start)
                .isInstanceOf(UncheckedIOException.class)
                .message()
                .hasLineCount(1)
                .contains(why)
                .doesNotContain("mistaken");
    }

    @Test
    void eachWrongPasswordOrCertificateGetsOneLine() throws IOException {
        int port = Ports.free();
        redis(tls(port), "requirepass s3cr@t", user());
        String host = "localhost:" + port;
        expect(withTen(certified("rediss://:s3cr%40t@" + host)), reduce("k"), GRANTED, 9);
        expect(withTen(certified("rediss://" + host).redisPassword("s3cr@t")), reduce("k"), GRANTED, 8);
        TokenService limited = withTen(certified("rediss://tokens@" + host).redisPassword("own"));
        expect(limited, reserve("k", "r", 1, AMPLE).withId("r"), GRANTED, 7);
        expect(limited, cancel("k", "r"), GRANTED, 8);

        expectRefusal(certified("rediss://:mistaken@" + host), "WRONGPASS");
        expectRefusal(certified("rediss://" + host), "NOAUTH");
        expectRefusal(at("rediss://:s3cr%40t@" + host), "client certificate");
        expectRefusal(
                at("rediss://:s3cr%40t@" + host).redisCertificate(stranger.certificatePem(), stranger.keyPem()),
                "client certificate");
        expectRefusal(
                certified("rediss://:s3cr%40t@" + host).redisAuthorities(stranger.certificatePem()),
                "certification path");
        expectRefusal(on(port), "rediss");
        assertThat(warnings.lines()).isEmpty();

        assertThatThrownBy(certified("redis://" + host)::start).hasMessageContaining("needs TLS");
        assertThatThrownBy(at("redis://" + host)::start).hasMessageContaining("needs TLS");
        assertThatThrownBy(() -> on(0).redisCertificate(client.certificatePem(), stranger.keyPem()))
                .hasMessageContaining("not the key of the first certificate");
    }

    @Test
    void sentinelsTakeTheCertificateAndAUserOfTheirOwn() throws IOException {
        int port = Ports.free();
        int sentinelPort = Ports.free();
        Redis master = redis(tls(port), user());
        Redis sentinel = keep(Redis.sentinel(folder, master, 9, tls(sentinelPort), "user watcher on >eye +@all"));
        sentinel.call("SENTINEL REMOVE main\r\nSENTINEL MONITOR main 127.0.0.1 " + port + " 9");
        String uri = "rediss-sentinel://tokens:own@localhost:" + sentinelPort + "#main";
        expect(withTen(certified(uri).sentinelUser("watcher").sentinelPassword("eye")), reduce("k"), GRANTED, 9);
        expectRefusal(certified(uri).sentinelUser("watcher").sentinelPassword("mistaken"), "WRONGPASS");
    }

    @Test
    void theManualsUserIsEnoughForACluster() throws IOException {
        String hosts = keep(new RedisCluster(folder, user())).nodes().stream()
                .map(node -> "127.0.0.1:" + node.port())
                .collect(Collectors.joining(","));
        TokenService tokens = keep(on(0).redis("redis://tokens:own@" + hosts).start());
        assertThat(Served.all(tokens, 30, i -> register("k" + i, 1).withId("a")))
                .allMatch(TokenResult::granted);
        assertThat(warnings.lines()).isEmpty();
        expectRefusal(on(0).redis("redis://tokens:mistaken@" + hosts), "WRONGPASS");
    }

    @Test
    void commandsThatAreForbiddenOrMissingStopTheStart() throws IOException {
        expectRefusal(
                on(redis("user default on nopass ~* &* +@all -zadd -rename").port()),
                "forbids this user ZADD, RENAME,");
        expectRefusal(on(redis("rename-command UNLINK \"\"").port()), "forbids this user UNLINK,");
    }

    @Test
    void aCommandThatIsForbiddenLaterStopsAllChanges() throws IOException {
        Redis redis = redis();
        TokenService tokens = withTen(on(redis.port()).deadline(Duration.ofSeconds(1)));
        redis.call("ACL SETUSER default -zadd");
        await().atMost(AMPLE).until(() -> tokens.fault().orElse("").contains("forbids this user ZADD"));
        tokens.send(reserve("k", "r", 1, AMPLE)).join();
        assertThat(redis.call("HGETALL fairing:{tokens:k}:stock")).doesNotContain("r:r");
    }
}
