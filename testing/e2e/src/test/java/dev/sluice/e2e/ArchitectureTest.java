package dev.sluice.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    @ParameterizedTest
    @ValueSource(strings = {"admission", "provisioner", "scheduler", "reporter"})
    void aServiceDependsOnNoOther(String service) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOfServicesExcept(service))
                .check(classesOf(service + "-service"));
    }

    @Test
    void noLibraryDependsOnAService() throws IOException {
        try (Stream<Path> libraries = Files.list(Checkout.resolve("libs"))) {
            libraries.forEach(library -> noClasses()
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packagesOfServicesExcept("none"))
                    .check(classesOf("libs/" + library.getFileName())));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "pipeline", "slurm"})
    void thePureLibrariesUseNoQuarkus(String library) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.quarkus..", "io.smallrye..", "jakarta..", "org.eclipse.microprofile..", "org.hibernate..")
                .check(classesOf("libs/" + library));
    }

    @ParameterizedTest
    @ValueSource(strings = {"admission", "reporter"})
    void theServicesThatFaceTheNetworkHaveNoWayToACluster(String service) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sluice.cluster..", "com.jcraft..")
                .check(classesOf(service + "-service"));
    }

    private static String[] packagesOfServicesExcept(String own) {
        return RunningSluice.SERVICES.stream()
                .filter(service -> !service.equals(own))
                .map(service -> "dev.sluice." + service + "..")
                .toArray(String[]::new);
    }

    /** A rule fails if it finds no class, so a module that was not built cannot pass. */
    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter().importPath(Checkout.resolve(module + "/target/classes"));
    }
}
