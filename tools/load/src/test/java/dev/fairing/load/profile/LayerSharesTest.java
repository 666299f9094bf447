package dev.fairing.load.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.run.Profile;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayerSharesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            java.util.HashMap com.fasterxml.jackson.X org.glassfish.X org.eclipse.jetty.X | JSON
            java.lang.String com.google.common.X org.example.Shop org.glassfish.X         | application
            org.example.Getter com.fasterxml.jackson.X org.glassfish.X                    | application
            com.fasterxml.jackson.X ch.qos.logback.X org.example.Shop                     | logging
            java.util.Formatter java.util.logging.X org.example.Shop                      | logging
            dev.fairing.netty.accesslog.X dev.fairing.netty.X io.netty.X                  | logging
            org.hibernate.validator.X io.dropwizard.X                                     | validation
            org.glassfish.X org.eclipse.jetty.X                                           | framework
            sun.nio.ch.X io.netty.X java.lang.Thread                                      | transport
            java.util.concurrent.X java.lang.Thread                                       | other
            """)
    void theInnermostFrameWithALayerDecides(String classes, String layer) {
        LayerShares shares = new LayerShares();
        shares.add(Pattern.compile(" ")
                .splitAsStream(classes)
                .map(name -> new LayerShares.Frame(name, "run"))
                .toList());
        assertThat(shares.toProfile(0).layers()).map(Profile.Share::layer).containsExactly(layer);
    }
}
