package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EndToEnd
@LinuxOnly("it names Linux's folders")
class ShareRefusalIT {
    @AutoClose
    private static HostUser user;

    private final Path project = user.folderIn(user.home());

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void makeProject() {
        user.outside("git init -q . && git init -q libs/inner && echo one >file")
                .in(project)
                .output();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo ~                                                        | is your home
            echo /home                                                    | holds your home
            echo /                                                        | holds your home
            ln -s ~ link; echo link                                       | is your home
            echo /usr/share                                               | do not own
            echo missing                                                  | does not exist
            echo file                                                     | not a folder
            mkdir -p ~/.ssh; echo ~/.ssh                                  | SSH keys
            ssh-keygen -q -N "" -f libs/deploy; echo .                    | SSH key
            mkdir -p ~/.config; echo ~/.config                            | settings
            echo ~/.local                                                 | SandVault
            echo /srv/sandvault/$USER                                     | workspace
            echo /srv/sandvault/$USER/shared                              | workspace
            echo .git/hooks                                               | --writable-git
            rm -rf .git; ln -s libs/inner/.git .git; echo .               | is a symlink
            """)
    void whatMayNotBeSharedIsRefusedBeforeSudo(String setUp, String message) {
        String folder = user.outside(setUp).in(project).output();

        user.sv("share", folder).in(project).run().assertRefused("cannot share", message);
    }

    @Test
    void rootsWritableShareNeedsAClosedFolderAbove() {
        try (var machine = new PrivateMachine()) {
            machine.root("chmod 700 /root; mkdir /root/project /srv/project");

            machine.sv("share", "/srv/project").run().assertRefused("mode 700");
            machine.sv("share", "--read-only", "/srv/project").run().assertSuccess();
            machine.sv("share", "/root/project").run().assertSuccess();
            machine.sv("shell", "/root/project", "--", "touch", "made").run().assertPrints();
            machine.sv("verify").run().assertSuccess();

            machine.root("test -f /root/project/made; chmod 755 /root");
            machine.sv("shell", "--", "test", "!", "-e", "/root/project")
                    .run()
                    .assertSuccess()
                    .assertOneMessage("skipped");
            machine.sv("uninstall").run().assertSuccess();
            assertThat(machine.root("ls /root/project; test ! -e /run/sandvault; test ! -e /etc/sandvault"))
                    .isEqualTo("made");
        }
    }
}
