package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;

/** For a class of tests whose vault is set up for containers and has the image busybox. Each starts in a new folder of the workspace. */
abstract class WithContainers extends WithProjects {
    /** Runs a script as root of a privileged container, among all of the session's files. */
    static final String AS_ROOT = "docker run --rm --privileged --volume /:/host " + ImageRegistry.BUSYBOX
            + " chroot /host /bin/sh -c 'PATH=/usr/bin:/usr/sbin; cd \"$0\" && eval \"$1\"' \"$PWD\" \"$1\"";

    /** Podman picks the port, since classes that run side by side share the machine's network. */
    static final String KEEP_RUNNING =
            "docker run --detach --name kept --publish 127.0.0.1::80 --user postgres --volume \"$PWD:/work\" "
                    + ImageRegistry.BUSYBOX + " sh -c 'mkdir -m 700 /work/data; exec sleep 86400' >/dev/null";

    final Path folder = user.folderIn(user.workspace());

    @BeforeAll
    static void setUpContainers() {
        ImageRegistry.pullBusybox(git.user().grantSudo().sv());
        git.user().withdrawSudo();
    }

    Command withContainers(String script, Object... arguments) {
        return user.sv("shell", "--containers", "--", "sh", "-c", script, "sh")
                .args(arguments)
                .in(folder);
    }

    Command asRoot(String script) {
        return withContainers(AS_ROOT, script);
    }

    Running startContainer() {
        return withContainers("chmod 777 . && " + KEEP_RUNNING
                        + " && until [ -d data ]; do sleep 0.1; done && echo ready && cat")
                .start()
                .awaitOut("ready");
    }

    String ownerOf(String name) {
        return Command.of("stat", "-c", "%U", folder.resolve(name)).output();
    }

    /** The first subordinate uid and gid. */
    static List<String> subordinateIds(HostUser owner) {
        return Command.of("awk", "-F:", "$1 == \"" + owner.account() + "\" { print $2 }", "/etc/subuid", "/etc/subgid")
                .run()
                .lines();
    }
}
