package dev.fairing.dropwizard;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.fairing.dropwizard");

    @Test
    void jerseysServerInternalsStayInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.fairing.dropwizard.jersey")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.glassfish.jersey.server..internal..",
                        "org.glassfish.jersey.process..",
                        "org.glassfish.jersey.message..",
                        "org.glassfish.hk2..")
                .check(CODE);
    }

    @Test
    void thePackagesDependOnEachOtherOneWayAndNeverOnTheStandaloneServer() {
        slices().matching("dev.fairing.dropwizard.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CODE);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.fairing.standalone..")
                .check(CODE);
    }
}
