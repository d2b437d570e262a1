package sandvault.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Background;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Repetition;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;

class SessionDirectoryTest {
    @TempDir
    private Path folder;

    private VaultContext context;

    @BeforeEach
    void makeVault() throws IOException {
        context = TemporaryVault.in(folder);
    }

    @Test
    void aSessionRunsWhileTheVeryProcessThatItsDirectoryNamesDoes() throws IOException {
        Process holder = new ProcessBuilder("sleep", "100").start();
        try (var directory = new SupervisedDirectory(context, SessionIds.create(), false)) {
            assertThat(new RunningSessions(context).all()).isEmpty();

            directory.write(SessionDirectory.HOLDER, holder.pid() + " 1\n", 0644);
            assertThat(new RunningSessions(context).all())
                    .as("with an earlier process's start")
                    .isEmpty();

            recordHolder(directory, holder);
            assertThat(new RunningSessions(context).all()).singleElement().satisfies(session -> {
                assertThat(session.description().id()).isEqualTo(directory.id());
                assertThat(session.holder().pid()).isEqualTo(holder.pid());
            });

            Programs.await(holder.destroyForcibly());
            assertThat(new RunningSessions(context).all()).isEmpty();
        } finally {
            holder.destroyForcibly();
        }
        assertThat(context.vault().sessions()).isEmptyDirectory();
    }

    @Test
    void theDirectoryOfALastingSshSessionKeepsNoPlan() throws IOException {
        Process holder = new ProcessBuilder("sleep", "100").start();
        try {
            var directory = new SupervisedDirectory(context, SessionIds.create(), true);
            directory.write("plan", "a secret", 0644);
            recordHolder(directory, holder);

            directory.close();

            assertThat(Disk.list(directory.path()))
                    .extracting(file -> file.getFileName().toString())
                    .containsExactly("holder", "session");
            assertThat(new RunningSessions(context).all()).hasSize(1);
        } finally {
            holder.destroyForcibly();
        }
    }

    @Test
    void aPolicyCountsOnceItIsWholeEvenBeforeItsSessionHasStarted() throws IOException {
        String open = PolicyText.of(new Policy(List.of(), true));
        Network offline = Network.OPEN.with(Network.Mode.OFFLINE, "--offline");
        try (var directory = new SupervisedDirectory(context, SessionIds.create(), false)) {
            directory.write(SessionDirectory.POLICY, open.substring(0, open.length() / 2), 0644);
            assertThat(new RunningSessions(context).anyIsWiderThan(offline)).isFalse();

            directory.write(SessionDirectory.POLICY, open, 0644);
            assertThat(new RunningSessions(context).anyIsWiderThan(offline)).isTrue();
        }
    }

    @Test
    void aShareKeepsEveryCharacterOfItsPath() throws IOException {
        var description = new SessionDescription(
                SessionIds.NONE, Optional.empty(), true, "BUILD", List.of(Path.of("/a b\nend\n%0A\r")));
        Files.writeString(folder.resolve(SessionDirectory.DESCRIPTION), description.text());

        assertThat(new SessionDirectory(folder).description()).contains(description);
    }

    @Test
    void twoSupervisorsMayRemoveOneAbandonedDirectoryAtOnce() throws IOException {
        try (var one = new SupervisedDirectory(context, SessionIds.create(), false);
                var other = new SupervisedDirectory(context, SessionIds.create(), false)) {
            for (int round = 0; round < 50; round++) {
                Path abandoned = abandoned();

                Background<Boolean> first = Background.start(() -> {
                    one.removeAbandonedOthers();
                    return true;
                });
                other.removeAbandonedOthers();

                assertThat(first.await()).isTrue();
                assertThat(abandoned).doesNotExist();
            }
            assertThat(one.path().resolve(SessionDirectory.DESCRIPTION)).exists();
            assertThat(other.path().resolve(SessionDirectory.DESCRIPTION)).exists();
        }
    }

    @Test
    void aDirectoryThatIsJustBeingMadeIsNotTakenForAnAbandonedOne() throws IOException {
        try (var earlier = new SupervisedDirectory(context, SessionIds.create(), false);
                var _ = new Repetition(earlier::removeAbandonedOthers)) {
            for (int round = 0; round < 300; round++) {
                try (var starting = new SupervisedDirectory(context, SessionIds.create(), false)) {
                    assertThat(starting.controlPipe()).exists();
                    assertThat(starting.path().resolve(SessionDirectory.DESCRIPTION))
                            .exists();
                }
            }
        }
    }

    private Path abandoned() throws IOException {
        String id = SessionIds.create();
        Path path =
                Files.createDirectory(SessionDirectory.of(context.vault(), id).path());
        for (int service = 0; service < 20; service++) {
            Files.createDirectory(path.resolve("service" + service));
        }
        Files.writeString(
                path.resolve(SessionDirectory.DESCRIPTION),
                new SessionDescription(id, Optional.of(2_000_000_000L), false, "BUILD", List.of()).text());
        return path;
    }

    private void recordHolder(SupervisedDirectory directory, Process holder) throws IOException {
        directory.write(
                SessionDirectory.HOLDER,
                holder.pid() + " "
                        + context.platform()
                                .processStarts()
                                .startOf(holder.pid())
                                .orElseThrow() + "\n",
                0644);
    }
}
