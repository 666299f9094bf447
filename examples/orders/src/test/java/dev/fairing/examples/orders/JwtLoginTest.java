package dev.fairing.examples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.KeySourceException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JwtLoginTest {
    private static final Duration USUAL = Duration.ofMinutes(5);

    private Issuer issuer;

    @BeforeEach
    void start() throws Exception {
        issuer = new Issuer();
    }

    @AfterEach
    void stop() {
        issuer.close();
    }

    private JwtLogin login(String path, Duration refresh) throws IOException {
        return new JwtLogin(URI.create(issuer.origin() + path), issuer.origin(), "orders", refresh);
    }

    @Test
    void theLoginTakesOnlyTheIssuersTokensForThisService() throws Exception {
        JwtLogin jwt = login("/keys", USUAL);
        String valid = issuer.token(claims -> claims);
        assertThat(jwt.userOf(valid).orElseThrow().roles()).containsExactly("customer");
        try (Issuer other = new Issuer()) {
            String unsigned =
                    Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "."
                            + valid.split("\\.", -1)[1] + ".";
            for (String token : List.of(
                    "",
                    "rubbish",
                    unsigned,
                    other.token(claims -> claims.issuer(issuer.origin())),
                    issuer.token(claims -> claims.audience("billing")),
                    issuer.token(claims -> claims.issuer("other")),
                    issuer.token(claims -> claims.expirationTime(Date.from(Instant.EPOCH))))) {
                assertThat(jwt.userOf(token)).as(token).isEmpty();
            }
        }
    }

    @Test
    void anAccessTokenOfEachStandardTypeLogsInAndALogoutTokenDoesNot() throws Exception {
        JwtLogin jwt = login("/keys", USUAL);
        for (String type : List.of("JWT", "at+jwt", "application/at+jwt", "logout+jwt")) {
            String token = issuer.token(header -> header.type(new JOSEObjectType(type)), claims -> claims);
            assertThat(jwt.userOf(token).isPresent()).as(type).isEqualTo(!type.startsWith("logout"));
        }
    }

    @Test
    void aRetiredKeyIsABadTokenHoweverOftenItComes() throws Exception {
        JwtLogin jwt = login("/keys", USUAL);
        String retired = issuer.token(header -> header.keyID("retired"), claims -> claims);
        for (int i = 0; i < 5; i++) {
            assertThat(jwt.userOf(retired)).isEmpty();
        }
        assertThat(jwt.userOf(issuer.token(claims -> claims))).isPresent();
    }

    @Test
    void aSlowKeySetIsWaitedFor() throws Exception {
        issuer.delay = Duration.ofMillis(700);
        assertThat(login("/keys", USUAL).userOf(issuer.token(claims -> claims))).isPresent();
    }

    @Test
    void knownKeysOutlastAnOutageOfTheKeySet() throws Exception {
        JwtLogin jwt = login("/keys", Duration.ofMillis(300));
        String valid = issuer.token(claims -> claims);
        assertThat(jwt.userOf(valid)).isPresent();
        issuer.close();
        await().during(Duration.ofSeconds(1))
                .failFast(() -> jwt.userOf(valid).isEmpty())
                .until(() -> true);
    }

    @Test
    void withNoKeysAtAllEachLoginFailsAndNoTokenIsCalledBad() throws Exception {
        JwtLogin jwt = login("/no-keys", USUAL);
        String valid = issuer.token(claims -> claims);
        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(() -> jwt.userOf(valid)).isInstanceOf(KeySourceException.class);
        }
    }
}
