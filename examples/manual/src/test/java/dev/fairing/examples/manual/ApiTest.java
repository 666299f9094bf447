package dev.fairing.examples.manual;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Repository;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/releases.md promises is all that the API's packages offer, and all that their signatures need. */
class ApiTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/dev/fairing/shaded/"))
            .importPackages("dev.fairing");
    private static final List<String> PROMISED = Pattern.compile("(?m)^\\| `(dev\\.fairing[\\w.]*)` \\| (.*) \\|$")
            .matcher(Manual.read(Repository.root().resolve("docs/releases.md")))
            .results()
            .flatMap(row -> Stream.of(row.group(2).split(", ", -1))
                    .map(type -> row.group(1) + "." + type.replace("`", "").replace('.', '$')))
            .toList();

    private static boolean isOpen(HasModifiers thing) {
        return thing.getModifiers().contains(JavaModifier.PUBLIC)
                || thing.getModifiers().contains(JavaModifier.PROTECTED);
    }

    @Test
    void thePackagesOfTheApiHoldNoOtherPublicType() {
        assertThat(CODE.stream()
                        .filter(type -> type.getPackageName()
                                .matches(
                                        "dev\\.fairing(\\.(standalone|dropwizard|content|cache|assets|views|tokens))?"))
                        .filter(type -> isOpen(type)
                                && type.getEnclosingClass().map(ApiTest::isOpen).orElse(true))
                        .map(JavaClass::getName))
                .isNotEmpty()
                .isSubsetOf(PROMISED);
    }

    @Test
    void noSignatureOfTheApiNamesAnInternalType() {
        assertThat(PROMISED.stream()
                        .flatMap(name -> CODE.get(name).getMembers().stream())
                        .filter(ApiTest::isOpen)
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getName)
                        .filter(name -> name.startsWith("dev.fairing")))
                .isNotEmpty()
                .isSubsetOf(PROMISED);
    }

    @ParameterizedTest
    @CsvSource({
        "content, netty standalone dropwizard cache assets views tokens",
        "cache, netty standalone dropwizard assets views tokens",
        "assets, netty standalone dropwizard views tokens",
        "views, netty standalone dropwizard assets tokens",
        "tokens, standalone dropwizard content assets views"
    })
    void anOptionalPartNeedsNoOther(String part, String others) {
        noClasses()
                .that()
                .resideInAPackage("dev.fairing." + part + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(Stream.of(others.split(" ", -1))
                        .map(other -> "dev.fairing." + other + "..")
                        .toArray(String[]::new))
                .check(CODE);
    }
}
