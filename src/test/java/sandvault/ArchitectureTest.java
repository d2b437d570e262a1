package sandvault;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.CLibrary;
import sandvault.os.linux.LinuxLibrary;
import sandvault.os.macos.DarwinLibrary;
import sandvault.platform.detect.Platforms;
import sandvault.vault.Host;

class ArchitectureTest {
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("sandvault");

    /** From the bottom up. Packages on one level do not know one another. */
    private static final List<Set<String>> LEVELS = List.of(
            Set.of("os"),
            Set.of("policy"),
            Set.of("plan"),
            Set.of("vault", "config"),
            Set.of("platform", "repository"),
            Set.of("github", "root", "secret", "toolchain"),
            Set.of("session"),
            Set.of(
                    "agent",
                    "agentsview",
                    "browser",
                    "container",
                    "git",
                    "home",
                    "ios",
                    "network",
                    "notify",
                    "tmux",
                    "snapshot",
                    "ssh",
                    "share",
                    "verify"),
            Set.of("setup", "history"),
            Set.of("project"),
            Set.of("launch"),
            Set.of("guest"),
            Set.of("cli"),
            Set.of("training"));

    @Test
    void dependenciesPointDown() {
        assertThat(PRODUCT).isNotEmpty();
        for (JavaClass type : PRODUCT) {
            assertThat(type.getDirectDependenciesFromSelf())
                    .filteredOn(use -> use.getTargetClass().getPackageName().startsWith("sandvault."))
                    .allMatch(use ->
                            top(use.getTargetClass()).equals(top(type)) || level(use.getTargetClass()) < level(type));
        }
    }

    /** The exception is that {@code CLibrary} chooses among its own subclasses. */
    @Test
    void noPackagesDependOnOneAnother() {
        slices().matching("sandvault.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(CLibrary.class, LinuxLibrary.class)
                .ignoreDependency(CLibrary.class, DarwinLibrary.class)
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"..linux.., ..macos..", "..macos.., ..linux.."})
    void platformsDoNotKnowOneAnother(String one, String other) {
        noClasses()
                .that()
                .resideInAPackage(one)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(other)
                .check(PRODUCT);
    }

    @Test
    void onlyTheEntryPointsAskWhetherTheyAreInsideASession() {
        noClasses()
                .that()
                .haveNameNotMatching("sandvault\\.(cli\\.Main|guest\\.Helper)")
                .should()
                .callMethod(Host.class, "isInsideSession")
                .check(PRODUCT);
    }

    /** The exceptions choose the implementation for the system that they run on. */
    @ParameterizedTest
    @ValueSource(strings = {"..linux..", "..macos.."})
    void aSystemsOwnCodeIsUsedOnlyInItsPackages(String packages) {
        noClasses()
                .that()
                .resideOutsideOfPackage(packages)
                .and()
                .doNotBelongToAnyOf(Platforms.class, CLibrary.class, sandvault.root.Main.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(packages)
                .check(PRODUCT);
    }

    @Test
    void onlyLinuxsPackagesNameItsPathsProgramsAndFunctions() throws IOException {
        Pattern linuxOnly =
                Pattern.compile("\"[^\"]*(?<![\\w/.-])(/(proc|sys|run|srv|home)\\b(?!-)|(bwrap|getent|setfacl"
                        + "|systemctl|statx|getdents64|openat2|syscall)\\b)");
        List<Path> files;
        try (Stream<Path> sources = Files.walk(Path.of("src/main/java"))) {
            files = sources.filter(Files::isRegularFile).toList();
        }
        var naming = new ArrayList<String>();
        for (Path file : files) {
            if (Files.readAllLines(file).stream().anyMatch(linuxOnly.asPredicate())) {
                naming.add(file.toString());
            }
        }

        assertThat(naming).isNotEmpty().allMatch(file -> file.contains("/linux/"));
    }

    @Test
    void policiesAndPlansDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage("sandvault.policy", "sandvault.plan")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Files.class, ProcessBuilder.class, System.class)
                .check(PRODUCT);
    }

    @Test
    void onlyEntryPointsPrintOrExit() {
        noClasses()
                .that()
                .resideOutsideOfPackages("sandvault.cli", "sandvault.guest")
                .and()
                .haveNameNotMatching(".*\\.(Main|Console|ElapsedTime|EntryPoint)(\\$.*)?")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PRODUCT);
    }

    /** So the user's programs start only from a {@code TrustedPath}. The agents' tools run inside a session. */
    @Test
    void onlyTheSystemsProgramsAndTrustedOnesStartOnTheHost() {
        noClasses()
                .that()
                .haveNameNotMatching("sandvault\\.(os\\.Programs|vault\\.UserPrograms|agent\\.Tools)")
                .should()
                .callConstructorWhere(target(owner(type(ProcessBuilder.class))))
                .check(PRODUCT);
    }

    private static String top(JavaClass type) {
        return type.getPackageName().split("\\.", -1)[1];
    }

    private static int level(JavaClass type) {
        return LEVELS.indexOf(LEVELS.stream()
                .filter(names -> names.contains(top(type)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no level for " + type.getName())));
    }
}
