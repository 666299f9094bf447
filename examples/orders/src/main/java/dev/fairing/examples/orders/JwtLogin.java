package dev.fairing.examples.orders;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.fairing.standalone.BearerLogin;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Accepts the tokens that one issuer has signed for this service. Nimbus fetches the issuer's keys, and caches them. */
final class JwtLogin implements BearerLogin {
    private final DefaultJWTProcessor<SecurityContext> tokens = new DefaultJWTProcessor<>();

    JwtLogin(URI keySet, String issuer, String audience) throws IOException {
        var keys = JWKSourceBuilder.<SecurityContext>create(keySet.toURL()).build();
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
        }
    }
}
