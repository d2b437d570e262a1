package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.vault.Vault;

/** Brings an existing clone up to date. Its own branches and its working tree stay as they are, unless the user asks. */
record Refresh(Clone kept, HostTools tools, boolean progress) {
    void from(Project project) throws IOException {
        switch (project) {
            case Project.Local local -> {
                push(local.top());
                new CloneSettings(kept.folder(vault()), UserGitSettings.in(local.top(), tools)).sendIfChanged(inside());
                if (LargeFiles.areUsedIn(local)) {
                    LargeFiles.send(local, inside(), tools);
                }
            }
            case Project.Remote(Address address) -> fromAddress(address);
        }
    }

    /** Merges the user's branch into a clone that is behind it, or else says that it is. A merge rewrites nothing that they have fetched. */
    void catchUp(Project.Local local, boolean update, Tasks.Sessions running) throws IOException {
        Divergence divergence = Divergence.of(kept, local, tools);
        if (!update || divergence.behind() == 0) {
            divergence.sayIfBehind(kept, tools.context(), tools.reporter());
            return;
        }
        running.refuseIn(kept.folder(vault()));
        if (!inside().attempt("update", divergence.base().commit(), divergence.baseName())
                .succeeded()) {
            throw new Failure("cannot merge your " + divergence.baseName()
                    + " into the clone, which is as it was. Start without --update, and have the agent run `git merge "
                    + Text.shellWord("origin/" + divergence.baseName()) + "`.");
        }
        tools.reporter()
                .notice("the clone now has " + Text.count(divergence.behind(), "more commit") + " of your "
                        + divergence.baseName());
    }

    /** Copies the user's uncommitted changes, but only onto the same commit and a clean tree, where they cannot
     * overwrite the agent's work.
     */
    void bringChanges(Project.Local local, List<String> names) throws IOException {
        boolean sameCommit = inside().run("head")
                .equals(tools.ask(local.top(), "rev-parse", "--verify", "--quiet", "HEAD")
                        .orElse(""));
        if (!sameCommit || !inside().run("uncommitted").equals("0")) {
            throw new Failure("the clone " + kept.folder(vault())
                    + (sameCommit ? " has changes of its own" : " is at another commit")
                    + ", so yours were not brought along. Start a fresh one with --task NAME.");
        }
        inside().deliver(Changes.of(local.top(), names, tools));
        for (String name : names) {
            if (Files.exists(local.top().resolve(name).resolve(".git"))) {
                tools.reporter()
                        .notice("the changes in the submodule " + name
                                + " stay behind. A fresh clone, with --task NAME, gets them.");
            }
        }
    }

    private void fromAddress(Address address) throws IOException {
        boolean hasKey = !kept.keyFor().isEmpty() || Files.exists(kept.key(vault()), NOFOLLOW_LINKS);
        String url = address.onGitHub()
                .filter(_ -> hasKey)
                .map(DeployKey::sshAddress)
                .orElse(address.clean());
        if (inside().attempt("fetch", url, kept.key(vault()).toString()).succeeded()) {
            return;
        }
        // The fetch may need the user's credentials, which stay outside. So the host fetches the whole repository
        // again.
        try (var staging = new StagingFolder(tools.context())) {
            Path mirror = staging.place("mirror");
            List<String> words = List.of(
                    "clone",
                    "--bare",
                    "--template=",
                    progress ? "--progress" : "--quiet",
                    "--",
                    address.clean(),
                    mirror.toString());
            if (!tools.with(address.secretAsSetting()).show(Disk.parent(mirror), words)) {
                throw new Failure("git could not fetch " + address + ". The clone is as it was, in "
                        + kept.folder(vault()) + ".");
            }
            push(mirror);
        }
    }

    /** The receiving side runs in a session, and gets no more than is pushed. */
    private void push(Path source) throws IOException {
        if (tools.ask(source, "for-each-ref", "--count=1", "refs/heads").isEmpty()) {
            return;
        }
        HostTools.Answer answer = attemptPush(source, "--no-prune", "refs/tags/*:refs/tags/*");
        // A tag that the clone already has is left as it is.
        if (answer.succeeded()
                || (answer.output().contains("\trefs/heads/")
                        && !answer.output().contains("!\trefs/heads/"))) {
            return;
        }
        // A branch that is gone may be in the way of a new one, as fix is of fix/one.
        attemptPush(source, "--prune");
        answer = attemptPush(source, "--no-prune");
        if (!answer.succeeded()) {
            throw new Failure("cannot update the clone " + kept.folder(vault()) + ": " + answer.complaint()
                    + "\nIt is as it was. --task NAME makes a fresh one beside it.");
        }
    }

    private HostTools.Answer attemptPush(Path source, String pruning, String... more) throws IOException {
        var words = new ArrayList<>(List.of(
                "--git-dir=" + tools.git(source, "rev-parse", "--absolute-git-dir"), "push", "--porcelain", pruning));
        words.addAll(List.of("--no-verify", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"));
        words.addAll(List.of(
                "--receive-pack=" + RemoteSetting.server(vault(), "receive-pack", kept),
                RemoteSetting.NOWHERE,
                "+refs/heads/*:refs/remotes/origin/*"));
        words.addAll(List.of(more));
        return tools.with(Map.of("push.negotiate", "false", "push.pushOption", ""))
                .tryGit(source, words.toArray(String[]::new));
    }

    private InClone inside() {
        return new InClone(tools.context(), kept, tools.reporter());
    }

    private Vault vault() {
        return tools.context().vault();
    }
}
