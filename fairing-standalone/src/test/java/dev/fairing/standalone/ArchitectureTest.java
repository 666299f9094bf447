package dev.fairing.standalone;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("thorough")
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/dev/fairing/shaded/"))
            .importPackages("dev.fairing");

    @Test
    void coreKnowsNoTransportAndNoLibraryButTheApi() {
        classes()
                .that()
                .resideInAPackage("dev.fairing.core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "dev.fairing",
                        "dev.fairing.core..",
                        "java..",
                        "jakarta.ws.rs..",
                        "org.jspecify..",
                        "org.slf4j")
                .check(CODE);
    }

    @Test
    void theTransportKnowsOnlyTheExchange() {
        classes()
                .that()
                .resideInAPackage("dev.fairing.netty..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "dev.fairing.netty..",
                        "dev.fairing.core.exchange",
                        "java..",
                        "dev.fairing.shaded.io.netty..",
                        "javax.net.ssl",
                        "com.sun.management",
                        "org.HdrHistogram",
                        "org.jspecify..",
                        "org.slf4j")
                .check(CODE);
    }

    @Test
    void thePackagesOfCoreDependOnEachOtherOneWay() {
        slices().matching("dev.fairing.core.(*)..").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void soDoThoseOfTheStandaloneServer() {
        slices().matching("dev.fairing.standalone.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CODE);
    }

    @Test
    void soDoThoseOfTheTransport() {
        slices().matching("dev.fairing.netty.(*)..").should().beFreeOfCycles().check(CODE);
    }
}
