package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** Where a host user's installation lies. */
record Installation(HostUser user) {
    static String buildOf(Checkout checkout) {
        return Command.of("cat", checkout.root().resolve("target/image/BUILD")).output();
    }

    Path record() {
        return Machine.CURRENT.record(user.name());
    }

    Path copies() {
        return Machine.CURRENT.copies(user.name());
    }

    Path copyOf(Checkout checkout) {
        return copies().resolve(buildOf(checkout));
    }

    Path sudoRule() {
        return Path.of("/etc/sudoers.d/zz-sandvault-"
                + Command.of("id", "-u", user.name()).output());
    }

    Path runFolder() {
        return Machine.CURRENT.sessions(user.name()).getParent();
    }

    /** The mounts through which sessions see the workspace. A Mac needs none. */
    List<Path> views() {
        return OS.LINUX.isCurrentOs() ? LinuxMachine.mountsBelow(runFolder()) : List.of();
    }

    Path sshRule() {
        return Machine.CURRENT.sshRule(user.name());
    }

    Path userManagerUnit() {
        return Path.of("/etc/systemd/system/user@"
                + Command.of("id", "-u", user.account()).output() + ".service");
    }

    /** The account's uid, gid and groups. */
    String ids() {
        return Command.of("id", user.account()).output();
    }
}
