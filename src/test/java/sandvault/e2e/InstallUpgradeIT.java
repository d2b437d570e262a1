package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Running another build than the installed one. */
@EndToEnd
class InstallUpgradeIT {
    private final HostUser user = HostUser.create();
    private final Installation installation = new Installation(user);

    @AfterEach
    void removeUser() {
        user.close();
    }

    @Test
    void anUpgradeNeedsSudoAndUntilThenTheOldBuildWorks() {
        user.install().use(anotherBuild());

        user.inside("echo ran").run().assertStatus(1).assertOut("").assertErrContains("sudo");
        user.grantSudo().sv("--no-build", "shell", "--", "true").run().assertRefused("--no-build");

        user.withdrawSudo().use(Checkout.shared()).inside("echo ran").run().assertPrints("ran");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUpgradeKeepsTheCopyOfARunningSessionEvenIfItHasNoDirectory(boolean listed) {
        Checkout old = anotherBuild();
        try (Running session = user.use(old)
                .install()
                .inside("echo ready; read -r _; sv --version")
                .start()
                .awaitOut("ready")) {
            if (!listed) {
                Command.sh("rm \"$1\"/*/session", Machine.CURRENT.sessions(user.name()))
                        .output();
            }

            user.grantSudo().use(Checkout.shared()).sv("build").output();

            assertThat(installation.copyOf(old)).isDirectory();
            assertThat(session.finish().assertSuccess().out()).contains("sv version");
        }
        user.awaitNoSession();
        user.sv("build", "--rebuild").output();
        assertThat(installation.copyOf(old).toFile().exists()).isFalse();
    }

    @Test
    void anUpgradeKeepsIdsAndFilesAndOutlivesTheOldBuild() {
        Checkout old = anotherBuild();
        user.use(old).install().inside("echo home >~/kept && echo work >kept").output();
        String ids = installation.ids();

        user.grantSudo()
                .use(Checkout.shared())
                .inside("cat ~/kept kept")
                .run()
                .assertSuccess()
                .assertOut("home\nwork\n");

        assertThat(installation.ids()).isEqualTo(ids);
        assertThat(installation.record()).content().contains("build=" + Installation.buildOf(Checkout.shared()));
        assertThat(Path.of(Machine.CURRENT.userEntry(user.account()).replaceAll(".*:", "")))
                .isExecutable();
        Command.of("rm", "-rf", installation.copyOf(old), old.root()).output();
        Machine.CURRENT.forgetVolatileState(user.name());
        user.withdrawSudo().inside("cat ~/kept kept").run().assertPrints("home", "work");
    }

    @Test
    void anUpgradeLeavesARunningSessionItsCopyAndRemovesItOnceUnused() {
        user.install();
        try (Running session = user.inside("echo started; read -r _; echo x >file && sv shell -- cat file")
                .start()
                .awaitOut("started")) {
            user.grantSudo()
                    .use(anotherBuild())
                    .inside("echo new")
                    .run()
                    .assertSuccess()
                    .assertOut("new\n");

            session.finish().assertPrints("started", "x");
        }
        user.awaitNoSession();

        user.sv("build", "--rebuild").run().assertSuccess();
        assertThat(installation.copyOf(Checkout.shared())).doesNotExist();
    }

    @Test
    void aDeletedCopyIsInstalledAgain() {
        user.install();
        Command.of("rm", "-r", installation.copyOf(Checkout.shared())).output();

        user.grantSudo().inside("echo ran").run().assertSuccess().assertOut("ran\n");
    }

    @Test
    void aRecordOfANewerFormatIsRefusedAndLeftAlone() throws IOException {
        user.install().grantSudo();
        setFormat(99);
        try {
            user.inside("echo ran").run().assertRefused("newer");
            user.sv("build", "--rebuild").run().assertRefused("newer");

            assertThat(installation.record()).content().contains("format=99");
        } finally {
            setFormat(1);
        }
    }

    private void setFormat(int format) throws IOException {
        Path record = installation.record();
        Files.writeString(record, Files.readString(record).replaceAll("(?m)^format=\\d+$", "format=" + format));
    }

    private static Checkout anotherBuild() {
        Checkout other = Checkout.shared().copy();
        Scratch.write(other.root().resolve("target/image/BUILD"), "rw-r--r--", "0123456789ab\n");
        return other;
    }
}
