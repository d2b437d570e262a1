package sandvault.platform.macos;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Image;
import sandvault.plan.EntryStep;
import sandvault.plan.PlanFormat;
import sandvault.policy.Access;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Rule;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** The profile of the built-in policy keeps the original's rules and shuts the ways out. */
class SeatbeltTest {
    private static final long TIOCSTI = 0x80017472L;
    private static final long TIOCGWINSZ = 0x40087468L;

    private final MacConfinement mac = new MacConfinement();
    private final Vault vault = new MacLayout().vault("jane", VaultName.DEFAULT);
    private final Image copy = vault.copy("build");
    private final Evaluator profile = profileFor("/Users/jane");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /                                                  | read
            /usr/bin/true                                      | read
            /bin/sh                                            | read
            /private/etc/hosts                                 | read
            /private/var/select/sh                             | read
            /private/var/tmp/file                              | read
            /opt/homebrew/bin/brew                             | read
            /Applications/Xcode.app                            | read
            /Volumes                                           | stat
            /Volumes/Backup/file                               | none
            /Volumes/Macintosh HD                              | read
            /Volumes/Macintosh HD 2                            | none
            /dev/disk0                                         | none
            /dev/rdisk3s1                                      | none
            /private/dev/disk0                                 | none
            /private/dev/rdisk0                                | none
            /dev/bpf0                                          | none
            /Users                                             | read
            /Users/Shared                                      | read
            /Users/Shared/file                                 | none
            /Users/jane                                        | none
            /Users/jane/.ssh/id_ed25519                        | none
            /Users/Shared/sv-janet/file                        | none
            /Users/sandvault-janet/file                        | none
            /Library/Keychains/apsd.keychain                   | none
            /Library/Keychains/System.keychain                 | read
            /Users/Shared/sv-jane/file                         | write
            /Users/sandvault-jane/file                         | write
            /private/tmp/file                                  | write
            /private/var/folders/ab/cd/T/file                  | write
            /dev/null                                          | write
            /dev/ttys001                                       | write
            /Users/sandvault-jane/Library/LaunchAgents/a.plist | read
            /private/var/sandvault/records/sandvault-jane      | none
            /private/var/sandvault/lib/jane/build/bin/sv       | read
            """)
    void aPathHasThisAccessAndNoMore(String path, String access) {
        Target file = Target.file(path);

        assertThat(profile.allows("file-read-metadata", file)).isEqualTo(!access.equals("none"));
        assertThat(profile.allows("file-read-data", file)).isEqualTo(access.matches("read|write"));
        assertThat(Evaluator.WRITES).allMatch(write -> profile.allows(write, file) == access.equals("write"));
        assertThat(profile.allows("file-link", file)).isEqualTo(access.equals("write"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/Users/Shared/sv-jane",
                "/Users/sandvault-jane",
                "/Users/sandvault-jane/Library",
                "/Users/sandvault-jane/Library/LaunchAgents"
            })
    void aFolderThatARuleDependsOnCannotBeReplaced(String folder) {
        assertThat(profile.allows("file-write-unlink", Target.file(folder))).isFalse();
        assertThat(profile.allows("file-write-create", Target.file(folder))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"/opt/homes/jane, /opt/homes/jane", "/System/Volumes/Data/homes/jane, /homes/jane"})
    void aHomeOutsideUsersIsHiddenToo(String home, String seenAs) {
        assertThat(profileFor(home).allows("file-read-data", Target.file(seenAs + "/file")))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lsopen", "appleevent-send", "job-creation", "file-mount", "file-unmount"})
    void anOperationThatLeadsOutIsDenied(String operation) {
        assertThat(profile.allows(operation, Target.ANY)).isFalse();
        assertThat(profile.allows(operation, Target.file(vault.workspace().resolve("a"))))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "coreservices.launchservicesd, false",
        "lsd.modifydb, false",
        "coreservices.quarantine-resolver, false",
        "coreservices.appleevents, false",
        "appleeventsd, false",
        "DiskArbitration.diskarbitrationd, false",
        "NetAuthAgent, false",
        "NetAuthSysAgent, false",
        "pasteboard.1, false",
        "system.opendirectoryd.libinfo, true",
        "dnssd.service, true",
        "trustd.agent, true",
        "SecurityServer, true"
    })
    void onlyServicesThatLeadOutAreDenied(String service, boolean allowed) {
        assertThat(profile.allows("mach-lookup", Target.service("com.apple." + service)))
                .isEqualTo(allowed);
    }

    @Test
    void aBrowserGetsLaunchServicesButCannotOpenAnApplication() {
        Policy policy = mac.withBrowser(mac.policy(vault, host("/Users/jane"), copy, true));
        Seatbelt.Profile rendered = Seatbelt.render(policy);
        Evaluator rules = Evaluator.strict(rendered.text(), rendered.parameters());

        assertThat(rules.allows("mach-lookup", Target.service("com.apple.coreservices.launchservicesd")))
                .isTrue();
        assertThat(rules.allows("mach-lookup", Target.service("com.apple.lsd.modifydb")))
                .isFalse();
        assertThat(rules.allows("lsopen", Target.ANY)).isFalse();
        assertThat(PolicyText.parse(PolicyText.of(policy))).isEqualTo(policy);
    }

    @Test
    void theFoldersAboveAShareCanBePassedButNotListed() {
        Seatbelt.Profile rendered = Seatbelt.render(mac.policy(vault, host("/Users/jane"), copy, true)
                .with(List.of(new Rule(Path.of("/Users/jane/code/app"), Access.WRITE, "a share"))));
        Evaluator rules = Evaluator.strict(rendered.text(), rendered.parameters());

        for (String above : List.of("/Users/jane", "/Users/jane/code")) {
            assertThat(rules.allows("file-read-metadata", Target.file(above))).isTrue();
            assertThat(rules.allows("file-read-data", Target.file(above))).isFalse();
        }
    }

    @Test
    void aTerminalCanBeUsedButNotTypedInto() {
        assertThat(profile.allows("file-ioctl", Target.ioctl(TIOCSTI))).isFalse();
        assertThat(profile.allows("file-ioctl", Target.ioctl(TIOCGWINSZ))).isTrue();
        assertThat(profile.allows("pseudo-tty", Target.ANY)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"80, false", "110, false", "3, true"})
    void noFcntlWritesThroughAReadOnlyDescriptor(int command, boolean allowed) {
        assertThat(profile.allows("system-fcntl", Target.fcntl(command))).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({"self, true", "same-sandbox, true", "others, false"})
    void onlyTheSessionsProcessesCanBeSignalledOrInspected(String relation, boolean allowed) {
        assertThat(profile.allows("signal", Target.process(relation))).isEqualTo(allowed);
        assertThat(profile.allows("process-info-pidinfo", Target.process(relation)))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "network-outbound",
                "network-bind",
                "network-inbound",
                "process-fork",
                "process-exec",
                "process-info-listpids",
                "sysctl-read"
            })
    void everydayWorkIsAllowed(String operation) {
        assertThat(profile.allows(operation, Target.ANY)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "/private/var/run/mDNSResponder, true",
        "/private/tmp/sv-1234/socket, true",
        "/private/var/run/docker.sock, false",
        "/Users/jane/.docker/run/docker.sock, false"
    })
    void aSocketCanBeReachedOnlyForNamesOrWhereTheSessionWrites(String socket, boolean allowed) {
        assertThat(profile.allows("network-outbound", Target.socket(socket))).isEqualTo(allowed);
    }

    @Test
    void psAloneRunsOutsideTheProfile() {
        assertThat(profile.runsUnconfined("/bin/ps")).isTrue();
        assertThat(profile.runsUnconfined("/bin/sh")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyAConfinedPolicyGetsAProfile(boolean confined) {
        List<EntryStep> steps = mac.entrySteps(
                mac.policy(vault, host("/Users/jane"), copy, confined), vault, copy, Path.of("/private/tmp/a"), false);

        assertThat(PlanFormat.text(steps).contains("sandbox-exec")).isEqualTo(confined);
    }

    @ParameterizedTest
    @EnumSource
    void aRestrictedNetworkLeavesSinglePortsAndNoNameLookUp(Network.Mode mode) {
        var network = new Network(
                mode,
                "",
                List.of(),
                List.of(
                        new Network.Port(5432, Network.Use.REACH, ""),
                        new Network.Port(3000, Network.Use.PUBLISH, ""),
                        new Network.Port(50_000, Network.Use.OWN, "")));
        Seatbelt.Profile rendered = Seatbelt.render(
                mac.policy(vault, host("/Users/jane"), copy, true).with(network));
        Evaluator rules = Evaluator.strict(rendered.text(), rendered.parameters());
        boolean open = mode == Network.Mode.OPEN;

        for (int port : List.of(5432, 3000, 50_000)) {
            assertThat(rules.allows("network-outbound", Target.port("localhost", port)))
                    .isTrue();
            assertThat(rules.allows("network-outbound", Target.port("example.com", port)))
                    .isEqualTo(open);
        }
        assertThat(rules.allows("network-outbound", Target.port("localhost", 22)))
                .isEqualTo(open);
        assertThat(rules.allows("network-outbound", Target.socket("/private/var/run/mDNSResponder")))
                .isEqualTo(open);
        assertThat(rules.allows("mach-lookup", Target.service("com.apple.dnssd.service")))
                .isEqualTo(open);
        assertThat(rules.allows("network-inbound", Target.port("localhost", 3000)))
                .isTrue();
        assertThat(rules.allows("network-inbound", Target.port("localhost", 3001)))
                .isEqualTo(mode != Network.Mode.OFFLINE);
        for (String operation : List.of("network-bind", "network-outbound")) {
            assertThat(rules.allows(operation, Target.socket(vault.home().resolve("socket"))))
                    .isTrue();
        }
    }

    private Evaluator profileFor(String home) {
        Seatbelt.Profile rendered = Seatbelt.render(mac.policy(vault, host(home), copy, true));
        return Evaluator.strict(rendered.text(), rendered.parameters());
    }

    private static Host host(String home) {
        return new Host("jane", Path.of(home), Path.of(home), Map.of(), 022);
    }
}
