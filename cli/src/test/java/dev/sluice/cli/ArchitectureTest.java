package dev.sluice.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The boundaries between the modules. */
class ArchitectureTest {
  private static final JavaClasses SLUICE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.sluice");

  @Test
  void theTwoServicesMeetOnlyInTheCommands() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("schemas")
        .definedBy("dev.sluice.schemas..")
        .layer("catalog")
        .definedBy("dev.sluice.catalog..")
        .layer("ingest")
        .definedBy("dev.sluice.ingest..")
        .layer("builder")
        .definedBy("dev.sluice.builder..")
        .layer("web")
        .definedBy("dev.sluice.web..")
        .layer("embedded")
        .definedBy("dev.sluice.embedded..")
        .layer("cli")
        .definedBy("dev.sluice.cli..")
        .whereLayer("schemas")
        .mayNotAccessAnyLayer()
        .whereLayer("catalog")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("ingest")
        .mayOnlyAccessLayers("catalog", "schemas")
        .whereLayer("builder")
        .mayOnlyAccessLayers("catalog", "schemas")
        .whereLayer("web")
        .mayOnlyAccessLayers("ingest", "catalog", "schemas")
        .whereLayer("embedded")
        .mayNotAccessAnyLayer()
        .check(SLUICE);
  }

  @Test
  void conversionTimelinesAndMartPlansKnowNeitherKafkaNorJdbc() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.sluice.schemas..",
            "dev.sluice.builder.history..",
            "dev.sluice.builder.mart.plan..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..", "java.sql..", "org.postgresql..", "dev.sluice.catalog..")
        .check(SLUICE);
  }

  @Test
  void theCommandsKnowNoJdbc() {
    noClasses()
        .that()
        .resideInAPackage("dev.sluice.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "org.postgresql..")
        .check(SLUICE);
  }
}
