package dev.fairing.standalone.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.ws.rs.SeBootstrap;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Variant;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class FairingRuntimeDelegateTest {
    @Test
    void theApiFindsIt() {
        assertThat(RuntimeDelegate.getInstance()).isInstanceOf(FairingRuntimeDelegate.class);
    }

    @Test
    void endpointsAreRefused() {
        RuntimeDelegate runtime = RuntimeDelegate.getInstance();

        assertThatIllegalArgumentException().isThrownBy(() -> runtime.createEndpoint(null, Object.class));
        assertThatThrownBy(() -> runtime.createEndpoint(new Application(), Object.class))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aVariantListStartsAfreshAfterEachBuild() {
        Variant.VariantListBuilder builder = Variant.encodings("gzip").add().languages(Locale.UK);

        assertThat(builder.build())
                .containsExactly(new Variant(null, (Locale) null, "gzip"), new Variant(null, Locale.UK, null));
        assertThat(builder.build()).isEmpty();
        assertThatIllegalStateException().isThrownBy(builder::add);
        assertThatIllegalArgumentException().isThrownBy(() -> Variant.encodings());
    }

    @Test
    void aConfigurationHasTheDefaultsOfTheApi() throws Exception {
        SeBootstrap.Configuration configuration =
                SeBootstrap.Configuration.builder().port(80).port(null).build();

        assertThat(configuration.protocol()).isEqualTo("HTTP");
        assertThat(configuration.port()).isEqualTo(SeBootstrap.Configuration.DEFAULT_PORT);
        assertThat(configuration.baseUri()).hasToString("http://localhost/");
        assertThat(configuration.sslContext()).isSameAs(SSLContext.getDefault());
        assertThat(configuration.sslClientAuthentication())
                .isEqualTo(SeBootstrap.Configuration.SSLClientAuthentication.NONE);
        assertThat(configuration.hasProperty("other")).isFalse();
    }

    @Test
    void aProviderFillsThePropertiesItHasByNameAndType() {
        Map<String, Object> source = Map.of(SeBootstrap.Configuration.PORT, 81, SeBootstrap.Configuration.HOST, 5);
        SeBootstrap.Configuration.Builder builder = SeBootstrap.Configuration.builder()
                .host("::1")
                .from((name, type) -> Optional.ofNullable(source.get(name)).filter(type::isInstance));
        SeBootstrap.Configuration configuration = builder.build();
        builder.port(82);

        assertThat(configuration.baseUri()).hasToString("http://[::1]:81/");
    }
}
