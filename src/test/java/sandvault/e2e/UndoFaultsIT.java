package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.snapshot.FaultTrial;

/** Accidents that must lose no data. */
@EndToEnd
class UndoFaultsIT extends InProject {
    private static final String FILL =
            "for i in $(seq 300); do head -c 900000 /dev/urandom >junk$i || break; done 2>/dev/null; cat /dev/zero >>rest 2>/dev/null; true";

    @Test
    void aSessionWhoseLastListIsDamagedIsUndoneAsOneThatCrashed() {
        String before = state();
        String id = agent("rm old; echo $SV_SESSION_ID").output();
        user.outside("truncate -s 50 ~/.local/state/sandvault/snapshots/trees/*.$1.after", id)
                .output();
        String later = here(user.inside("echo $SV_SESSION_ID")).output().substring(0, 8);

        sv("undo", "--yes").run().assertStatus(1).assertOneMessage(later + " ran here later");
        assertThat(sv("undo", id, "--yes").output()).contains("no end on record");

        assertThat(state()).isEqualTo(before);
    }

    @Test
    void oneUndoAtATimeWorksInAProjectAndThoseOfOthersGoOn() {
        Path other = user.folderIn(user.workspace());
        user.sv("wreck", "--", "touch new").in(other).output();
        agent("rm old").output();
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv undo").await("Do that?");

            sv("undo", "--yes").run().assertRefused("another undo");
            user.sv("undo", "--yes").in(other).output();

            terminal.answer("y").await("undone.");
        }
        assertThat(project.resolve("old")).exists();
        assertThat(other).isEmptyDirectory();
    }

    @Test
    void theDoctorFindsDamageAndTheNextSnapshotStoresTheFilesAgain() {
        Path state = user.folderIn(user.home());
        Function<String, Command> typed = script -> here(user.outside(script)).env("XDG_STATE_HOME", state);
        typed.apply("head -c 2000000 /dev/urandom >big; sleep 0.1; sv wreck -- true")
                .output();
        String before = state();
        assertThat(typed.apply("sv doctor").run().out()).containsPattern("ok +snapshots");

        typed.apply(
                        "cd $XDG_STATE_HOME/sandvault/snapshots; rm large/*; printf X | dd conv=notrunc of=$(ls packs/*.pack)")
                .output();

        assertThat(typed.apply("sv doctor").run().assertStatus(1).out())
                .containsPattern("problem +snapshots .*damaged")
                .contains(project.toString());
        typed.apply("sv wreck -- 'rm -rf big old .git' && sv undo --yes").output();
        assertThat(state()).isEqualTo(before);
        assertThat(typed.apply("sv doctor").run().out()).containsPattern("ok +snapshots");
    }

    @ParameterizedTest
    @LinuxOnly("it mounts a small disk")
    @ValueSource(
            strings = {
                FILL,
                "head -c 2000000 /dev/urandom | dd of=big conv=notrunc; " + FILL + "; rm junk1? junk2?",
                "cat /dev/urandom >>big; true"
            })
    void aSessionThatFillsTheDiskOfProjectAndStoreIsUndone(String wreck) {
        try (var disk = new SmallDisk(user, 120)) {
            Path share = disk.path.resolve("p");
            Function<String, Command> typed = script ->
                    disk.enter(user.outside(script).in(share)).env("XDG_STATE_HOME", disk.path.resolve("state"));
            disk.enter(user.outside("mkdir p && head -c 2000000 /dev/urandom >p/big && echo old >p/file")
                            .in(disk.path))
                    .output();
            user.withSudo(typed.apply("sv share .")).assertSuccess();
            try {
                String before = typed.apply("cksum *").output();

                Result session = typed.apply("sv wreck -- 'echo new >file; " + wreck + "'")
                        .run()
                        .assertSuccess();

                assertThat(session.err()).contains("files changed").doesNotContain("cannot");
                assertThat(typed.apply("sv diff").output())
                        .containsPattern("changed +file")
                        .doesNotContain("unreadable");
                assertThat(typed.apply("sv diff --patch").output()).contains("a/file");
                assertThat(typed.apply("sv undo")
                                .run()
                                .assertStatus(1)
                                .assertOneMessage("--yes")
                                .out())
                        .contains("no room to keep these for a redo")
                        .containsPattern("discard +(junk|big)");
                typed.apply("sv undo --yes").output();
                assertThat(typed.apply("cksum *").output()).isEqualTo(before);
                assertThat(typed.apply("sv undo --json").run().out()).containsPattern("\"not_in_snapshot\" : \\[ \"");
            } finally {
                user.withSudo(typed.apply("sv unshare .")).assertSuccess();
            }
        }
    }

    @Test
    @LinuxOnly("it mounts a small disk")
    void withNoRoomEvenForItsRecordAnUndoSaysSoAndWorks() {
        try (var disk = new SmallDisk(user, 60)) {
            Function<String, Command> typed =
                    script -> disk.enter(here(user.outside(script))).env("XDG_STATE_HOME", disk.path);
            String before = state();
            typed.apply("sv wreck -- 'rm old; echo new >src/a; for i in $(seq 100 199); do touch new$i; done'")
                    .output();
            typed.apply(
                            "cd $XDG_STATE_HOME; rm sandvault/snapshots/reserve; for i in 1 2 3; do cat /dev/zero >>full; sync .; done; for i in $(seq 300); do echo >$i; done; true")
                    .output();

            assertThat(typed.apply("sv undo --yes").run().assertSuccess().err())
                    .containsSubsequence("too full to record", "new100", "new199", "src/a", "undone.")
                    .doesNotContain("brings");
            assertThat(state()).isEqualTo(before);
        }
    }

    @Test
    @LinuxOnly("a Mac's test user may read all")
    void aMovedFileThatTheSnapshotCouldNotReadStays() {
        here(user.outside(
                        "mkdir data data/closed && echo kept | tee data/secret data/open data/closed/in && chmod 0 data/secret data/closed"))
                .output();
        agent("mv data data2").run().assertSuccess().assertErrContains("cannot read", "data/secret");

        Result undo = sv("undo", "--yes").run().assertSuccess().assertErrContains("undone, except");

        assertThat(undo.out()).containsPattern("kept +data2/secret").containsPattern("lost +data/secret");
        here(Command.of("cat", "data/open", "data2/secret", "data2/closed/in"))
                .run()
                .assertPrints("kept", "kept", "kept");
    }

    @Test
    void anUndoGoesOnPastWhatAnotherUserMadeAndListsIt() {
        String before = state();
        try (Running session =
                agent("mv old new; echo new >src/a; echo ready; cat").start().awaitOut("ready")) {
            here(Command.sh("mkdir __pycache__ && echo root >__pycache__/a.pyc"))
                    .output();
            session.finish();
        }

        sv("undo", "--yes")
                .run()
                .assertStatus(1)
                .assertOneMessage("not complete", "__pycache__/a.pyc: permission denied");

        here(user.outside("cat old src/a; test ! -e new")).run().assertPrints("old", "old");
        here(Command.of("chown", "-R", user.name(), "__pycache__")).output();
        assertThat(sv("undo", "--yes").output()).contains("To finish the last undo");
        assertThat(state()).isEqualTo(before);
        sv("undo", "--yes").output();
        here(user.outside("cat new src/a")).run().assertPrints("old", "new");
    }

    @Test
    void aSaveWhileManyFilesAreRestoredStays() {
        here(user.outside("mkdir many && cd many && seq 4000 | split -a 3 -l 1"))
                .output();
        agent("rm -r many; echo new >src/b").output();

        Result undo = here(user.outside(
                        "sv undo --yes & until test -e many/xaaa; do :; done; echo saved >src/b; wait $!"))
                .run();

        // The save may also have come after the undo.
        assertThat(undo.status() == 0 || undo.err().contains("src/b: it changed during the undo"))
                .as("%s", undo)
                .isTrue();
        here(user.outside("cat src/b; ls many | wc -l")).run().assertPrints("saved", 4000);
    }

    @Test
    @LinuxOnly("a Mac has no such names")
    void noSessionRunsInAnotherFolderThanThatOfItsSnapshot() {
        user.write(user.workspace().resolve("victim"), "kept\n");
        String make = "folder=$(printf 'caf\\351'); mkdir -p \"$folder\" closed; ";

        here(user.outside(make + "cd \"$folder\"; sv --snapshot shell -- rm victim"))
                .run()
                .assertRefused("not valid UTF-8");
        here(user.outside(make + "mv .git git; ln -s \"$folder\" link; sv --snapshot shell link -- touch ran"))
                .run()
                .assertStatus(1)
                .assertErrContains("nothing ran");
        here(user.outside("chmod 0 closed; sv --snapshot shell closed -- rm victim"))
                .run()
                .assertStatus(1)
                .assertErrContains("cannot enter", "nothing ran");

        assertThat(user.workspace().resolve("victim")).exists();
    }

    @Test
    @LinuxOnly("it mounts a small disk")
    void underAnyMixOfFaultsNoVersionOfAFileIsLostUnannounced() throws URISyntaxException {
        Path classes = Scratch.folder();
        Command.of(
                        "cp",
                        "-R",
                        Path.of(FaultTrial.class
                                        .getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation()
                                        .toURI())
                                .resolve("sandvault"),
                        classes)
                .output();
        Command.of("chmod", "-R", "a+rX", classes).output();
        Path image = Checkout.shared().root().resolve("target/image");
        try (var disk = new SmallDisk(user, 64)) {
            disk.enter(Command.sh("""
                    for i in $(seq 100); do
                        mkdir -p stock/$i/cache && echo root $i >stock/$i/cache/file && chown $1 stock stock/$i
                    done
                    """, user.name()).in(disk.path)).output();

            Result trials = disk.enter(user.command(
                            image.resolve("runtime/bin/java"),
                            "--enable-native-access=ALL-UNNAMED",
                            "-Djava.io.tmpdir=" + disk.path,
                            "-cp",
                            image.resolve("lib/sandvault.jar") + ":" + classes,
                            FaultTrial.class.getName(),
                            disk.path.resolve("stock")))
                    .timeout(Duration.ofMinutes(10))
                    .run()
                    .assertSuccess();

            assertThat(Set.copyOf(trials.lines()))
                    .noneMatch(line -> line.startsWith("lost"))
                    .contains("not kept", "unread", "left: permission denied", "left: it changed during the undo");
        }
    }
}
