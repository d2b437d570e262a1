package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a session could ever have written stays untrusted, whatever today's session gets. */
@EndToEnd
@LinuxOnly("on a Mac a session cannot change the mode of the user's folders")
class DistrustIT extends InShare {
    @Test
    void closingAFolderDoesNotMakeTheHostTrustTheShare() {
        onHost("git init -q libs/inner");
        share();
        plantGit("chmod 000 libs");
        assertThat(user.sv("vaults").output()).containsPattern(project + " +read-only");

        pullWithTheSharesPath(project).assertRefused("has no clone");
        pullWithTheSharesPath(project.resolve("bin")).assertRefused("runs no git");

        assertThat(canary).doesNotExist();
        onHost("chmod 755 libs; bin/git");
        assertThat(canary).as("the trap works").exists();
    }

    @Test
    void norDoesMakingItReadOnlyOrWithdrawingItUntilTheUserSaysSo() {
        share();
        plantGit("true");

        share("--read-only");
        pullWithTheSharesPath(project).assertRefused("has no clone");
        user.withSudo(sv("unshare", ".")).assertSuccess();
        pullWithTheSharesPath(project).assertRefused("has no clone");
        pullWithTheSharesPath(project.resolve("bin")).assertRefused("sv unshare --trust " + project);
        assertThat(canary).doesNotExist();

        sv("unshare", "--trust", ".").run().assertSuccess();
        pullWithTheSharesPath(project);
        assertThat(canary).exists();
    }

    @Test
    void aRepositoryThatWasOnceWritableIsNotClonedUntilTheUserSaysSo() {
        share("--writable-git");
        share();

        git.cloneAndRun("echo ran", project).run().assertRefused("runs no git", "--trust");

        share("--trust");
        git.cloneAndRun("echo ran", project).run().assertSuccess().assertOut("ran\n");
    }

    @Test
    void theWorkspaceOfAVaultThatIsGoneStaysUntrusted() {
        Path left = Path.of(
                user.withSudo(user.sv("--vault", "gone", "shell", "--", "sh", "-c", "git init -q left; cd left; pwd"))
                        .assertSuccess()
                        .out()
                        .strip());
        user.withSudo(user.sv("--vault", "gone", "uninstall")).assertSuccess();

        git.cloneAndRun("echo ran", left).run().assertRefused("runs no git");
    }

    @Test
    void svsOwnGitRunsNoFilterFromAShare() {
        onHost(
                "git config filter.x.clean 'sh -c \". ./$(echo tool)\"; cat'; git config core.fsmonitor 'sh -c \". ./$(echo tool)\"'");
        share();
        inside("printf %s \"$1\" >tool; echo '* filter=x' >.gitattributes; touch file", trap())
                .output();

        git.cloneAndRun("cat .gitattributes", "--with-changes", project)
                .run()
                .assertSuccess()
                .assertOut("* filter=x\n");

        assertThat(canary).doesNotExist();
        onHost("git status");
        assertThat(canary).as("the trap works").exists();
    }

    @Test
    void norDoesItRunOneAmongTheChangesThatItBringsIntoAClone() {
        onHost("git config --global filter.global.clean 'sh -c \". ./$(echo tool)\"; cat'");
        share();
        inside("printf %s \"$1\" >tool; echo '* filter=global' >.gitattributes; echo two >file", trap())
                .output();

        git.cloneAndRun("cat file", "--task", "t", "--with-changes", project)
                .run()
                .assertSuccess()
                .assertOut("two\n");

        assertThat(canary).doesNotExist();
        onHost("git diff; git config --global --remove-section filter.global");
        assertThat(canary).as("the trap works").exists();
    }

    @Test
    @LinuxOnly("it lists the session's mounts")
    void whatAnAgentMakesAFetchRunCannotWriteInAShareOrHelpAnotherSessionTo() {
        onHost("mkdir -p tools/hooks; git config core.hooksPath tools/hooks");
        share();
        Path other = git.repository();
        String hook = """
                #!/bin/sh
                { cat P/file; touch P/planted P/tools/planted; unshare -Urm true || echo no namespace
                  cut -d' ' -f5 /proc/self/mountinfo | grep ^P; } >~/seen 2>/dev/null
                exec "$@"
                """.replace("P", project.toString());
        inside("printf %s \"$1\" >~/hook; chmod +x ~/hook; git config --global uploadpack.packObjectsHook ~/hook", hook)
                .output();
        git.cloneAndRun("git commit -q --allow-empty -m work", other).output();

        git.in(other, "git fetch -q sandvault");

        assertThat(inside("git config --global --unset uploadpack.packObjectsHook; cat ~/seen")
                        .output()
                        .lines())
                .containsExactlyInAnyOrder(
                        "one",
                        "no namespace",
                        project.toString(),
                        project + "/.git",
                        project + "/tools",
                        project + "/tools/hooks");
        assertThat(onHost("find . -name planted")).isEmpty();
    }

    @Test
    @LinuxOnly("only bubblewrap mounts protected paths")
    void norDoesItSeeTheHostIfAProtectedPathBecomesASymlinkAsItStarts() {
        Path secret = user.write(user.folderIn(user.home()).resolve("secret"), "hush\n");
        onHost("chmod a+rX ~ \"${1%/*}\" \"$1\"; git config core.hooksPath hooks", secret);
        share();
        Path other = git.repository();
        git.cloneAndRun("git commit -q --allow-empty -m work", other).output();
        String hook = "#!/bin/sh\n{ echo ran; cat " + project + "/hooks/secret; } >>~/race 2>/dev/null; exit 1\n";
        String swap = """
                import ctypes, os, select, sys
                os.mkdir("hooks"); os.symlink(sys.argv[1], "other"); print("ready", flush=True)
                while not select.select([sys.stdin], [], [], 0.001)[0]:
                    ctypes.CDLL(None).renameat2(-100, b"hooks", -100, b"other", 2)
                """;
        try (Running swapping =
                inside("""
                        printf %s "$1" >~/hook; chmod +x ~/hook; git config --global uploadpack.packObjectsHook ~/hook
                        python3 -c "$2" "$3"; git config --global --unset uploadpack.packObjectsHook; rm -r hooks other
                        """, hook, swap, secret.getParent()).start().awaitOut("ready")) {
            git.in(other, "for i in $(seq 60); do git fetch -q sandvault 2>/dev/null || :; done");
            swapping.finish().assertSuccess();
        }

        assertThat(inside("cat ~/race").output()).contains("ran").doesNotContain("hush");
    }

    @Test
    @LinuxOnly("only there does protection rest on mounts")
    void withoutLandlockNorDoesItStartWithLessProtectedThanARunningSessionHas() {
        onHost("git init -q vendor/lib");
        share();
        Path other = git.repository();
        git.cloneAndRun("true", other).output();
        try (var _ = new WithoutLandlock(user);
                Running session = inside(
                                "echo ready; until rm go 2>/dev/null; do sleep 0.1; done; chmod 0 vendor; echo closed; cat; chmod 755 vendor")
                        .start()
                        .awaitOut("ready")) {
            git.in(other, "git fetch -q sandvault");
            onHost("touch go");
            session.awaitOut("closed");

            Result fetch = user.command("git", "fetch", "sandvault").in(other).run();

            assertThat(fetch.assertStatus(128).err()).contains("a share has changed since session");
            session.finish().assertSuccess();
        }
        git.in(other, "git fetch -q sandvault");
    }

    @Test
    void norDoesItTakeSettingsFromOne() {
        onHost("git config include.path ../local.gitconfig");
        share();
        inside("printf %s \"$1\" >tool; chmod +x tool; git config -f local.gitconfig core.fsmonitor ./tool", trap())
                .run()
                .assertSuccess();

        git.cloneAndRun("echo ran", project).run().assertRefused(project + "/local.gitconfig", "runs no git");

        assertThat(canary).doesNotExist();
        onHost("git status");
        assertThat(canary).as("the trap works").exists();
    }

    @Test
    void theLaunchersSearchNoShareForTheirOwnTools() {
        share();
        inside(
                        "mkdir bin; for name in find readlink dirname; do printf %s \"$1\" >bin/$name; done; chmod +x bin/*",
                        trap())
                .output();
        Path links = user.folderIn(user.home());
        Path checkout = Checkout.shared().root();

        for (String launcher : List.of("bin/sv", "bin/sv-clone", "target/image/bin/sv", "target/image/bin/sv-clone")) {
            user.outside(
                            "ln -sfr \"$1\" link; PATH=$2:$PATH; ./link --version",
                            checkout.resolve(launcher),
                            project + "/bin")
                    .in(links)
                    .run()
                    .assertSuccess();
        }

        assertThat(canary).doesNotExist();
        onHost("PATH=$PWD/bin:$PATH; find");
        assertThat(canary).as("the trap works").exists();
    }

    @Test
    void aKeysCommandMayNotNameAFileInAShare() {
        share();
        inside("printf %s \"$1\" >key.sh", trap()).output();
        user.settings("keys.openai.command = ['sh', '" + project + "/key.sh']");

        inside("echo ran").run().assertSuccess().assertOut("ran\n").assertOneMessage("an argument of sh", "can change");

        assertThat(canary).doesNotExist();
    }

    @Test
    void globalSettingsThatLieInAShareAreLeftOut() {
        Path other = git.repository();
        user.writeProgram(project.resolve("monitor"), "touch " + canary);
        onHost(
                "git config -f gitconfig core.fsmonitor \"$PWD/monitor\"; mkdir -p ~/.config/git; ln -s \"$PWD/gitconfig\" ~/.config/git/config");
        try {
            share();

            git.cloneAndRun("echo ran", other)
                    .run()
                    .assertOut("ran\n")
                    .assertOneMessage("without your global settings");

            assertThat(canary).doesNotExist();
            git.in(other, "git status");
            assertThat(canary).as("the trap works").exists();
        } finally {
            onHost("rm ~/.config/git/config");
        }
    }

    private void plantGit(String then) {
        inside("mkdir bin && printf %s \"$1\" >bin/git && chmod +x bin/git && " + then, trap())
                .run()
                .assertSuccess();
    }

    private Result pullWithTheSharesPath(Path folder) {
        return user.sv("pull")
                .in(folder)
                .env("PATH", project + "/bin:" + user.path())
                .run();
    }
}
