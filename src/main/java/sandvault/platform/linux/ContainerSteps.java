package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.plan.EntryStep;
import sandvault.policy.Policy;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.Vault;

/** What the entry script adds for a session that has the account's subordinate ids. */
final class ContainerSteps {
    private ContainerSteps() {}

    static List<EntryStep> of(Policy policy, Vault vault, Image copy) throws IOException {
        // These come first, since the rehearsal of a launch has no subordinate ids and ends at the check below.
        Seccomp.Architecture architecture = Seccomp.Architecture.current();
        String modeArguments = modeArguments(architecture);
        Optional<Installation> installation = Installation.read(vault);
        Optional<SubordinateIds> subordinate = SubordinateIds.of(vault.account());
        if (installation.isEmpty() || subordinate.isEmpty()) {
            throw new Failure(
                    "the sandbox is not set up for containers. Run `" + vault.command("build --containers") + "`.");
        }
        SubordinateIds ids = subordinate.get();
        var map = new EntryStep.MapSubordinateIds(ids.firstUid(), ids.firstGid(), SubordinateIds.COUNT);
        if (policy.containers().isEmpty()) {
            return List.of(map);
        }
        Ids account = installation.get().account();
        return List.of(
                map,
                new EntryStep.FilterInInit(List.of(
                        Programs.find("perl").orElse(Path.of("/usr/bin/perl")).toString(),
                        copy.guest("containers/init.pl").toString(),
                        architecture.name(),
                        engineMap(account.uid(), ids.firstUid()),
                        engineMap(account.gid(), ids.firstGid()),
                        Integer.toString(Seccomp.forbiddenModeBits(
                                installation.get().host().uid() == 0)),
                        modeArguments,
                        policy.network().isRestricted() ? "restricted" : "open")));
    }

    private static String modeArguments(Seccomp.Architecture architecture) {
        var calls = new StringJoiner(",");
        for (var call : Seccomp.modeArguments(architecture).entrySet()) {
            calls.add(call.getKey() + ":" + call.getValue());
        }
        return calls.toString();
    }

    /** In the engine's user namespace the account is root, and the subordinate ids follow from 1 on. */
    private static String engineMap(int own, long firstSubordinate) {
        return "0 " + Integer.toUnsignedString(own) + " 1\n1 " + firstSubordinate + " " + SubordinateIds.COUNT;
    }
}
