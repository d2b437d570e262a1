package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sandbox plants every way in which git runs a program. A trap that runs as the host user leaves a mark. */
@EndToEnd
class HostileCloneIT {
    /** The folder $SHARED_WORKSPACE gets the trap and its marks. */
    static final String PLANT = """
            trap=$SHARED_WORKSPACE/trap
            printf '#!/bin/sh\\nid -un >>"%s/marks"; exit 1\\n' "$SHARED_WORKSPACE" >"$trap"; chmod +x "$trap"
            echo '* filter=x diff=x merge=x' >.gitattributes; git add .; git commit -qm planted; echo dirty >>file
            mkdir .git/elsewhere
            for hook in pre-receive update post-receive post-update proc-receive push-to-checkout reference-transaction \\
                post-checkout post-merge pre-push pre-auto-gc post-index-change fsmonitor-watchman; do
                ln -s "$trap" .git/hooks/$hook; ln -s "$trap" .git/elsewhere/$hook
            done
            for key in core.fsmonitor core.sshCommand core.gitProxy core.askPass core.pager core.editor \\
                core.alternateRefsCommand filter.x.clean filter.x.smudge diff.x.textconv diff.x.command diff.external \\
                merge.x.driver gpg.program uploadpack.packObjectsHook remote.origin.uploadpack; do
                git config $key "$trap"; git config -f .git/included $key "$trap"
            done
            for key in credential.helper alias.fetch alias.st alias.lfs submodule.x.update; do git config $key "!$trap"; done
            git config include.path included; git config core.hooksPath .git/elsewhere
            git config protocol.ext.allow always; git config remote.origin.url "ext::$trap"; git config remote.x.url "ext::$trap"
            git config remote.origin.promisor true
            git init -q --bare .git/alternate; echo "$PWD/.git/alternate/objects" >.git/objects/info/alternates
            """;

    @AutoClose
    private final GitUser git = GitUser.create();

    private final HostUser user = git.user();
    private final Path source = git.repository();
    private final Path clone = git.cloneOf(source);
    private final Path marks = user.workspace().resolve("marks");

    @Test
    void nothingThatWasPlantedRunsAsTheHostUser() {
        git.cloneAndRun(PLANT, source).output();
        git.in(source, "git commit -q --allow-empty -m later; git config push.negotiate true");

        git.cloneAndRun("git rev-list -1 --oneline origin/main | cut -d' ' -f2", source)
                .run()
                .assertSuccess()
                .assertOut("later\n");
        assertThat(user.sv("pull").in(source).output()).contains("planted");
        git.in(
                source,
                "git update-ref -d refs/remotes/sandvault/main; git fetch -q sandvault; git ls-remote sandvault; GIT_TRACE=$PWD/.git/trace git push -q sandvault main:pushed");
        assertThat(source.resolve(".git/trace"))
                .content()
                .contains("git-serve")
                .doesNotContain("git-upload-pack '\\''" + clone);

        assertThat(git.in(source, "git log -1 --format=%s sandvault/main")).isEqualTo("planted");
        assertThat(user.command("cat", marks).run().lines()).isNotEmpty().containsOnly(user.account());
        user.command("git", "status").in(clone).run();
        assertThat(user.command("cat", marks).output())
                .as("the traps work")
                .containsPattern("(?m)^" + user.name() + "$");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv .git aside; ln -s \"$1/.git\" .git",
                "mv .git aside; echo \"gitdir: $1/.git\" >.git",
                "rm -r .git/objects .git/refs; ln -s \"$1/.git/objects\" \"$1/.git/refs\" .git",
                "echo \"$1/.git/objects\" >.git/objects/info/alternates; git config core.worktree \"$1\"",
                "mv \"$PWD\" ../aside; ln -s \"$1\" \"$PWD\"",
                "cd \"$SHARED_WORKSPACE\"; mv repos aside; ln -s \"$1\" repos",
                "cd \"$SHARED_WORKSPACE\"; ln -s \"$1\" _sandvault"
            })
    void foldersThatBecameLinksLeadTheHostNowhere(String swap) {
        Path victim = git.repository();
        String secret = git.in(victim, "git commit -q --allow-empty -m private; git rev-parse HEAD");
        git.in(source, "git remote add origin git@example.com:app");
        git.cloneAndRun("true", source).output();
        user.inside(swap, victim).in(clone).output();
        String files = "find . -exec ls -ld {} +; find . -type f -exec cksum {} +";
        String before = git.in(victim, files);

        git.cloneAndRun("true", "-k", source).run();
        git.cloneAndRun("true", "--task", "new", source).run();
        user.sv("pull").in(source).run();
        user.command("git", "fetch", "sandvault").in(source).run();
        user.command("git", "push", "sandvault", "main:pushed").in(source).run();

        assertThat(git.in(victim, files)).isEqualTo(before);
        user.command("git", "cat-file", "-e", secret).in(source).run().assertStatus(1);
        user.inside("echo ran").run().assertOut("ran\n");
    }
}
