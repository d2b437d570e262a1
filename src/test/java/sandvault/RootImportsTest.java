package sandvault;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Bounds the code that can run as root: its own packages, and all that they reach. */
class RootImportsTest {
    /** A class is added here only once it has been read with root's rights in mind. None reads a user's settings. */
    private static final Map<String, String> ALLOWED = Map.of(
            "os",
            "CLibrary Digests Disk Failure Fields FileId Handle Image Listing Lock NativeFunctions Programs Randomness "
                    + "Reporter Route Text",
            "os.linux",
            "LinuxLibrary MountCalls MountTable SystemCalls",
            "os.macos",
            "DarwinLibrary",
            "platform",
            "Finding RefusedCall RootOwnership SshServerSettings",
            "platform.linux",
            "AppArmorProfile ContainerPackages IdMappedMounts InstalledBubblewrap Landlock LinuxLayout LinuxProcessStarts "
                    + "LoginServices Packages Seccomp SeccompFiles SubordinateIds TunDevice UserList UserNamespaces",
            "platform.macos",
            "AccountProcesses MacLayout MacProcessStarts OpenDirectory",
            "vault",
            "AccountName Host Ids Installation ProbeRecord ProcessStarts Project Scope SessionDescription "
                    + "SessionDirectory Share ShareFile ShareKind Shares Trust TrustedPath Vault VaultLayout VaultName "
                    + "Vaults");

    @Test
    void rootReachesOnlyTheListedClassesOutsideItsOwnPackages() {
        var seen = new HashSet<JavaClass>();
        var next = new ArrayDeque<>(List.of(ArchitectureTest.PRODUCT.get(sandvault.root.Main.class)));
        var reached = new TreeSet<String>();
        while (!next.isEmpty()) {
            JavaClass type = next.remove();
            if (type.getPackageName().startsWith("sandvault.") && seen.add(type)) {
                type.getDirectDependenciesFromSelf()
                        .forEach(use -> next.add(use.getTargetClass().getBaseComponentType()));
                reached.add(type.getName().replaceFirst("^sandvault\\.", "").replaceFirst("\\$.*", ""));
            }
        }
        reached.removeIf(name -> name.startsWith("root."));

        assertThat(reached)
                .containsExactlyInAnyOrderElementsOf(ALLOWED.entrySet().stream()
                        .flatMap(names ->
                                Stream.of(names.getValue().split(" ")).map(name -> names.getKey() + "." + name))
                        .toList());
    }
}
