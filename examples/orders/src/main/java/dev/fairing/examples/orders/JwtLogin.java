package dev.fairing.examples.orders;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.fairing.standalone.BearerLogin;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Accepts the tokens that one issuer has signed for this service. Nimbus fetches the issuer's keys, and caches them. */
final class JwtLogin implements BearerLogin {
    private final DefaultJWTProcessor<SecurityContext> tokens = new DefaultJWTProcessor<>();
    private final JWKSource<SecurityContext> keys;

    JwtLogin(URI keySet, String issuer, String audience, Duration refreshKeys) throws IOException {
        long refresh = refreshKeys.toMillis();
        // Nimbus would wait only half a second for the key set.
        var fetcher = new DefaultResourceRetriever(5_000, 5_000, 1 << 20);
        keys = JWKSourceBuilder.<SecurityContext>create(keySet.toURL(), fetcher)
                .cache(refresh, refresh / 2)
                .refreshAheadCache(refresh / 10, false)
                .rateLimited(refresh / 10)
                .outageTolerant(Duration.ofDays(1).toMillis())
                .build();
        tokens.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        tokens.setJWSKeySelector(new JWSVerificationKeySelector<>(JWSAlgorithm.RS256, keys));
        var expected = new JWTClaimsSet.Builder().issuer(issuer).build();
        tokens.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(audience, expected, Set.of("sub", "exp")));
    }

    @Override
    public Optional<User> userOf(String token) throws JOSEException {
        try {
            JWTClaimsSet claims = tokens.process(token, null);
            List<String> roles = claims.getStringListClaim("roles");
            return Optional.of(User.of(claims.getSubject(), roles == null ? List.of() : roles));
        } catch (ParseException | BadJOSEException notValid) {
            return Optional.empty();
        } catch (RateLimitReachedException keysWereJustFetched) {
            // This throws if the fetch failed. Otherwise the token names a key that the issuer does not have.
            keys.get(new JWKSelector(new JWKMatcher.Builder().build()), null);
            return Optional.empty();
        }
    }
}
