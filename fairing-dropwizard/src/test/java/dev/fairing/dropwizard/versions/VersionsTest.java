package dev.fairing.dropwizard.versions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest {
    private static final List<String> ROOTS = List.of("dev.fairing.dropwizard.Installation");
    private static final ClassLoader REAL = VersionsTest.class.getClassLoader();

    @ParameterizedTest
    @CsvSource({
        "12.1.9,true,true",
        "12.1.99,true,false",
        "unknown,true,false",
        "12.1.8,false,false",
        "12.0.30,false,false",
        "12.2.0,false,false",
        "13.1.5.beta1,false,false"
    })
    void onlyALaterPatchReleaseDependsOnTheLinks(String version, boolean servesIfWhole, boolean servesIfBroken) {
        assertThat(Versions.objection(Versions.JETTY, version, Optional::empty).isEmpty())
                .isEqualTo(servesIfWhole);
        assertThat(Versions.objection(Versions.JETTY, version, () -> Optional.of("broken"))
                        .isEmpty())
                .isEqualTo(servesIfBroken);
    }

    @Test
    void theLibrariesOfThisBuildAreWhole() {
        assertThat(new Links(REAL).firstBroken(ROOTS)).isEmpty();
    }

    @Test
    void aMethodThatHasGoneAndOneThatIsNewAreBothFound() {
        assertThat(new Links(renaming(HttpChannel.class, "recycle")).firstBroken(ROOTS))
                .contains("org.eclipse.jetty.server.HttpChannel has no recycle ()V");
        assertThat(new Links(renaming(HttpStream.class, "setIdleTimeout")).firstBroken(ROOTS))
                .hasValueSatisfying(link -> assertThat(link).endsWith("does not implement SetIdleTimeout (J)V"));
    }

    /** Gives one method of Jetty's a capital letter. */
    private static ClassLoader renaming(Class<?> type, String method) {
        return new ClassLoader(REAL) {
            @Override
            public InputStream getResourceAsStream(String name) {
                if (!name.equals(type.getName().replace('.', '/') + ".class")) {
                    return REAL.getResourceAsStream(name);
                }
                try (InputStream real = REAL.getResourceAsStream(name)) {
                    String changed = new String(real.readAllBytes(), ISO_8859_1)
                            .replace(method, Character.toUpperCase(method.charAt(0)) + method.substring(1));
                    return new ByteArrayInputStream(changed.getBytes(ISO_8859_1));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
