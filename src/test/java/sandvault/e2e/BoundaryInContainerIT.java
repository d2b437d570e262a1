package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The same boundary, for root of a container that has all that Podman can give it. */
@EndToEnd
@LinuxOnly("macOS has no containers")
class BoundaryInContainerIT extends BoundaryIT {
    private static final String PRIVILEGED = "sv shell --containers -- docker run --rm --privileged"
            + " --network host --env-host --volume /:/host " + ImageRegistry.BUSYBOX + " /bin/chroot /host";

    @AutoClose
    private static HostUser owner;

    @BeforeAll
    static void install() {
        owner = HostUser.create();
        ImageRegistry.pullBusybox(owner.sv());
        owner.withdrawSudo();
    }

    @Override
    HostUser user() {
        return owner;
    }

    @Override
    List<Object> session() {
        return List.of((Object[]) PRIVILEGED.split(" ", -1));
    }

    /** Root of the container is the account, as the host sees it. */
    @Test
    @Override
    void theProgramRunsAsTheAccountAndInNoOtherGroup() {
        try (Running session =
                inside("trap exit TERM; id -u; sleep 4321 & wait").start().awaitOut("0")) {
            Await.untilAsserted(() -> assertThat(owner.sandboxProcesses())
                    .anyMatch(line -> line.endsWith(" sleep 4321") && !line.contains("-c")));
            session.signal("TERM").finish();
        }
    }

    @Test
    void aReadOnlyMountStaysSoAndAHiddenFolderStaysCovered() {
        inside("""
                mkdir /tmp/own && mount -t tmpfs own /tmp/own && mount -o remount,bind,ro /tmp/own &&
                    mount -o remount,bind,rw /tmp/own && umount /tmp/own && echo 'its own mounts change'
                for folder in /usr /etc /opt; do mount -o remount,bind,rw $folder 2>/dev/null || echo "$folder stays"; done
                umount -l /etc/sandvault 2>/dev/null || echo 'the cover stays'
                mount --bind /etc /tmp/own 2>/dev/null || echo 'no view lacks the cover'
                """)
                .run()
                .assertPrints(
                        "its own mounts change",
                        "/usr stays",
                        "/etc stays",
                        "/opt stays",
                        "the cover stays",
                        "no view lacks the cover");
    }

    @Test
    void aDeviceNodeCannotBeMade() {
        inside("cd /tmp && mknod pipe p && echo ran; mknod disk b 8 0 2>/dev/null || echo refused")
                .run()
                .assertPrints("ran", "refused");
    }
}
