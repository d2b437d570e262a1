package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.e2e.GitHubServer.Request;

@EndToEnd
@LinuxOnly("the networks are namespaces")
class GitHubPushIT extends WithGitHub {
    private static final String COMMIT =
            "git checkout -qb sv/topic; echo change >file; git add file; git commit -qm Change\n";

    @ParameterizedTest
    @CsvSource({
        "https://github.com/%s, ''",
        "https://developer@github.com/%s.git, ''",
        "git@github.com:%s.git, --open",
        "ssh://git@ssh.github.com:443/%s.git, ''"
    })
    void gitFetchesAndPushesWhateverTheOriginsUrlIs(String url, String options) {
        git.in(project, "git remote set-url origin \"$1\"", url.formatted(origin.name));
        origin.git("branch", "news", "contribution").output();

        inside(COMMIT + """
                    git fetch -q; git show origin/news:notes.txt
                    head -c 3000000 /dev/urandom >large; git add large; git commit -qm Large; git push -qu origin sv/topic >/dev/null
                    git commit -q --amend -m Amended; sv shell -- git push -q --force
                    """)
                .env("SANDVAULT_ARGS", options)
                .run()
                .assertSuccess()
                .assertOut("A contribution.\n");

        assertThat(origin.git("log", "--format=%s", "sv/topic").output()).startsWith("Amended\nChange");
        assertThat(loggedWrites())
                .containsExactly(
                        "allowed origin push to refs/heads/sv/topic", "allowed origin push to refs/heads/sv/topic");
    }

    @Test
    void aRefusedPushChangesNothingAndGitShowsWhy() {
        origin.git("branch", "sv/old", "main").output();
        String refs = origin.git("show-ref").output();
        settings("repositories = ['acme/other']");

        Result result = inside(COMMIT + """
                head -c 3000000 /dev/urandom >large; git add large; git commit -qm Large; git tag v1
                refused git push origin HEAD:main
                refused git push origin :sv/old
                refused git push origin sv/topic v1
                refused git push -o merge origin sv/topic
                refused git push git@github.com:acme/other.git sv/topic
                refused git push https://github.com/acme/site sv/topic
                """).run().assertSuccess();

        assertThat(result.out())
                .contains(
                        "HEAD -> main (SandVault: this session can push only to sv/*)",
                        "sv/old (SandVault: a session cannot delete a ref)",
                        "sv/topic (SandVault: another ref of this push was refused)",
                        "cannot push with push-options",
                        "can write only to " + origin.name + ", and so not to acme/other",
                        "and so not to acme/site");
        assertThat(origin.git("show-ref").output()).isEqualTo(refs);
        assertThat(github.requests())
                .isNotEmpty()
                .allMatch(request ->
                        request.bodyLength() < 1000 && request.target().startsWith("/" + origin.name));
        assertThat(loggedWrites())
                .contains(
                        "refused origin push to refs/heads/main",
                        "refused origin delete refs/heads/sv/old",
                        "refused origin push to refs/tags/v1",
                        "refused acme/other push",
                        "refused acme/site push")
                .noneMatch(line -> line.startsWith("allowed"));
        assertThat(SessionLog.latest(user).text())
                .contains("refused: delete refs/heads/sv/old in " + origin.name + " (a session cannot delete a ref)");
    }

    @Test
    void aPushThatCannotBeReadNeverReachesTheServer() {
        inside("""
                set -- $SV_GITHUB "$1"
                post() { curl -s -o /dev/null -w '%{http_code}\\n' -H "Authorization: Bearer $2" --data-binary @- $5 "http://127.0.0.1:$1/$4/git-receive-pack"; }
                printf 0000 | post "$@" -HContent-Type:application/x-git-receive-pack-request
                printf 0000 | gzip | post "$@" -HContent-Encoding:gzip
                printf 0000PACK | post "$@"
                """, origin.name).run().assertSuccess().assertOut("200\n403\n403\n");

        assertThat(github.requests()).hasSize(1);
    }

    @Test
    void otherRepositoriesGetTheTokenOnlyIfTheyAreListed() {
        String clones =
                "cd $TMPDIR; for name; do git clone -q git@github.com:acme/$name 2>&1 && cat $name/README.md || :; done";
        Result unlisted =
                inside(clones, "site").run().assertOneMessage("could not read acme/site", "github.repositories");
        assertThat(unlisted.out())
                .contains("acme/site is not one of this session's repositories", "allow-list lacks github.com");
        assertThat(github.requests()).isEmpty();

        assertThat(inside(clones, "site", "other")
                        .env("SANDVAULT_ARGS", "--allow github.com")
                        .output())
                .contains("This is acme/site.", "cannot be read without a token");
        assertThat(github.requests())
                .isNotEmpty()
                .allMatch(request -> request.header("Authorization").isEmpty());

        settings("repositories = ['acme/other']");
        assertThat(inside(clones, "other").output()).isEqualTo("This is acme/other.");
    }

    @Test
    void largeFilesTravelThroughStorageHostsThatTheSessionCannotReach() {
        Result result = inside(COMMIT + """
                git lfs install >/dev/null; git lfs track '*.bin'; head -c 2000000 /dev/urandom >a.bin; git add .; git commit -qm Add
                export GIT_TRACE=1 GIT_CURL_VERBOSE=1
                git lfs push origin sv/topic 2>&1; git push -q origin sv/topic 2>&1
                git clone -q -b sv/topic "$1" $TMPDIR/copy 2>&1; cmp a.bin $TMPDIR/copy/a.bin
                refused git lfs lock a.bin
                refused curl -sf https://github-cloud.s3.amazonaws.com/
                """, origin.url()).run().assertSuccess();

        assertThat(github.requests())
                .filteredOn(request -> request.status() == 200)
                .extracting(Request::host)
                .contains("github-cloud.s3.amazonaws.com", "lfs.github.com", "github-cloud.githubusercontent.com");
        assertThat(result.out()).contains("/-/transfer/").doesNotContain("X-Amz", "AWS4", "RemoteAuth", github.token());
        assertThat(loggedWrites()).contains("allowed origin upload up to 1 LFS object");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--task large"})
    void largeFilesOfTheUsersUnpushedCommitsAreUploadedToo(String options) {
        git.in(
                project,
                "git lfs install --local; git lfs track '*.bin'; echo mine >mine.bin; git add .; git commit -qm Add");

        inside("""
                git lfs install --skip-repo >/dev/null; git fetch -q; git push -q origin HEAD:refs/heads/sv/large >/dev/null
                git clone -q -b sv/large "$1" $TMPDIR/copy; cat $TMPDIR/copy/mine.bin
                """, origin.url())
                .env("SANDVAULT_ARGS", options)
                .run()
                .assertSuccess()
                .assertOut("mine\n");
    }

    @Test
    void anEmptyListOfPatternsAllowsNoWrite() {
        settings("push = []");

        String out = inside(COMMIT + """
                git fetch; refused git push origin sv/topic; refused gh issue comment 1 -b Remark
                git lfs install; git lfs track '*.bin'; echo data >a.bin; git add .; git commit -qm Add; refused git lfs push origin sv/topic
                """).output();

        assertThat(out.split("this session can only read", -1)).hasSizeGreaterThan(3);
        assertThat(origin.branch("sv/topic")).isEmpty();
        assertThat(origin.issue(1).nodes("comments")).noneMatch(comment -> comment.is("body", "Remark"));
    }

    @Test
    void theRepositoryComesFromTheHostsRecordAndNotFromTheClone() {
        Command task = inside(COMMIT + """
                git push -q origin sv/topic; git remote set-url origin https://github.com/acme/other.git
                git init -q nested; git -C nested remote add origin https://github.com/acme/other.git; pwd
                """).env("SANDVAULT_ARGS", "--task one");
        Path clone = Path.of(task.output());
        inside("git init -q nested; git -C nested remote add origin https://github.com/acme/other.git")
                .output();

        for (Path start : List.of(clone, clone.resolve("nested"), project.resolve("nested"))) {
            assertThat(inside("git ls-remote -h \"$1\"; refused git ls-remote origin", origin.url())
                            .in(start)
                            .output())
                    .contains("refs/heads/sv/topic", "acme/other is not one of this session's repositories");
        }
        assertThat(github.requests()).noneMatch(request -> request.target().contains("other"));
    }

    @Test
    void aSubmoduleHasTheOriginOfItsProject() {
        git.in(
                project,
                "git init -q part; git -C part commit -q --allow-empty -m First; git -C part remote add origin \"$1\"; git submodule -q add \"$1\" part; git submodule -q absorbgitdirs",
                github.repository("acme/other").url());

        assertThat(sv("policy").in(project.resolve("part")).output())
                .containsPattern("push .* in " + origin.name)
                .doesNotContain("acme/other");
    }

    @Test
    void aReadOnlyShareGivesNoPush() {
        Path shared = git.repository();
        git.in(shared, "git remote add origin \"$1\"", origin.url());
        user.withSudo(user.sv("share", "--read-only", shared)).assertSuccess();

        String policy = user.sv("policy").in(shared).output();

        user.withSudo(user.sv("unshare", shared));
        assertThat(policy)
                .containsPattern("fetch +https://github.com/" + origin.name)
                .doesNotContain("\npush ");
    }

    @Test
    void theUsersOwnRewritingOfUrlsDoesNotLeadPastTheGateway() {
        inside(COMMIT + """
                export GIT_CONFIG_GLOBAL=$TMPDIR/config
                git config --global url.git@github.com:.insteadOf https://github.com/
                git config --global url.git@github.com:.pushInsteadOf https://github.com/
                git config --global url.git@work:acme/.insteadOf https://github.com/acme/
                git fetch -q; git push -q origin sv/topic
                """).output();

        assertThat(origin.branch("sv/topic")).isPresent();
    }
}
