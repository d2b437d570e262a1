package sandvault.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.network.AllowedFile;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Text;
import sandvault.policy.Rule;
import sandvault.project.StartChoices;
import sandvault.repository.Protection;
import sandvault.repository.Repository;
import sandvault.session.RunningSessions;
import sandvault.setup.AsRoot;
import sandvault.share.Refusals;
import sandvault.share.Survey;
import sandvault.vault.FormerShares;
import sandvault.vault.Project;
import sandvault.vault.Projects;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

/** {@code sv share} and {@code sv unshare}. */
record ShareCommand(Invocation invocation) {
    private static final int MAX_NAMED = 10;

    int share() throws IOException {
        Vault vault = invocation.context().vault();
        Path folder = vault.resolveOutside(named("`sv share` needs one folder."));
        Share.Mode mode = invocation.line().has(Option.READ_ONLY)
                ? Share.Mode.READ_ONLY
                : invocation.line().has(Option.WRITABLE_GIT) ? Share.Mode.WRITABLE_GIT : Share.Mode.WRITABLE;
        new Refusals(invocation.context()).check(folder, mode, ShareKind.PLAIN);
        Console console = invocation.console();
        var survey = new Survey(
                folder,
                mode,
                ShareKind.PLAIN,
                invocation.context().platform(),
                console.isTerminal() ? console : (_, _) -> {});
        Share share = survey.share();
        Protection protection =
                Protection.of(List.of(share), invocation.context().host());
        Optional<Share> earlier = new Shares(vault).at(folder);
        if (earlier.isPresent() && invocation.context().platform().sharing().mustWithdraw(earlier.get(), share)) {
            askToEndSessions(earlier.get());
        }

        change(folder, earlier, () -> invocation.setup().ensureAndShare(List.of(share), Optional.empty()));

        console.notice("shared " + folder + outcome(share));
        earlier.filter(old -> old.mode() == mode)
                .ifPresent(old -> share.repositories().keySet().stream()
                        .filter(git -> old.repositories().keySet().stream().noneMatch(git::startsWith))
                        .forEach(git -> console.notice("new sessions keep " + git
                                + " read-only. If the agent made it, delete it before you run git near it.")));
        nameWhatGitUses(share, protection);
        invocation
                .context()
                .platform()
                .diagnostics()
                .examineShare(share, invocation.context().host())
                .ifPresent(finding -> console.notice(finding.text() + ". " + finding.remedy()));
        if (!survey.otherKeys().isEmpty()) {
            console.notice("warning: the agent can read " + survey.otherKeys().size() + " private keys there, such as "
                    + survey.otherKeys().getFirst());
        }
        if (!Files.exists(folder.resolve(".git"), NOFOLLOW_LINKS)
                && Stream.iterate(folder, Objects::nonNull, Path::getParent)
                        .anyMatch(above -> Files.exists(above.resolve(".git")))) {
            console.notice("its repository begins further up, out of sight, so git will not work inside");
        }
        List<Path> links = survey.filesWithHardLinksOutside();
        if (!links.isEmpty()) {
            console.notice("warning: " + links.size() + " of its files, such as " + links.getFirst()
                    + ", have hard links outside it. "
                    + "A write inside changes them there too, as in pnpm's store. Replace them with copies.");
        }
        return 0;
    }

    int unshare() throws IOException {
        Vault vault = invocation.context().vault();
        Path given = named("`sv unshare` needs one folder.");
        var shares = new Shares(vault);
        // By its name first, as the folder may be gone or have become a link.
        Optional<Share> found = shares.at(given.normalize());
        Path folder = found.isPresent() ? given.normalize() : vault.resolveOutside(given);
        found = shares.at(folder);
        Optional<Project> moved = new Projects(vault)
                .around(folder)
                .filter(project -> project.hasMoved() && project.place().equals(folder));
        if (found.isEmpty() && moved.isPresent()) {
            found = shares.at(moved.get().path());
        }
        var choices = new StartChoices(invocation.context().host());
        if (found.isEmpty() && choices.of(folder).isPresent()) {
            choices.forget(folder);
            invocation.console().notice("the next agent in " + folder + " asks again where to start");
            return 0;
        }
        if (found.isEmpty()
                && invocation.line().has(Option.TRUST)
                && formerShares().hasAnyIn(folder)) {
            formerShares().forget(folder);
            invocation.console().notice(folder + " is trusted again");
            return 0;
        }
        Optional<Project> around = found.isEmpty()
                ? new Projects(vault)
                        .around(folder)
                        .filter(project -> !project.place().equals(folder))
                : Optional.empty();
        if (around.isPresent()) {
            throw new Failure(
                    folder + " is a part of the project " + around.get().place() + ". Name that folder.");
        }
        Share share = found.orElseThrow(() -> new Failure(given.normalize() + " is no share of the vault "
                + vault.name() + ", and no project. `sv vaults` and `sv projects` list them."));
        askToEndSessions(share);
        Lock.Work withdrawal = () -> change(
                folder,
                Optional.of(share.movedTo(folder)),
                () -> new AsRoot(invocation.context(), invocation.console())
                        .run("unshare", List.of(share.path().toString())));
        if (share.isProject()) {
            new ProjectCommits(invocation, new Project(vault.name(), share, folder)).withdraw(withdrawal);
            AllowedFile.of(invocation.context(), Optional.of(share.path())).delete();
        } else {
            withdrawal.run();
        }
        invocation.console().notice(folder + (share.isProject() ? " is no longer a project" : " is no longer shared"));
        return 0;
    }

    /** Has root change the record. What the earlier share let sessions write stays untrusted, unless the user says so. */
    private void change(Path folder, Optional<Share> earlier, Lock.Work asRoot) throws IOException {
        if (earlier.isPresent()) {
            formerShares().add(earlier.get());
        }
        asRoot.run();
        if (invocation.line().has(Option.TRUST)) {
            formerShares().forget(folder);
        }
    }

    private FormerShares formerShares() {
        return new FormerShares(invocation.context().host());
    }

    private void nameWhatGitUses(Share share, Protection protection) {
        List<String> readOnly = Stream.concat(
                        share.repositories().keySet().stream(),
                        protection.rules().stream().map(Rule::path))
                .filter(path -> !Repository.isDotGit(path))
                .map(Path::toString)
                .toList();
        if (!readOnly.isEmpty()) {
            invocation.console().notice("also read-only, as your git uses them: " + Text.some(readOnly, MAX_NAMED));
        }
        List<String> watched = protection.watched().stream()
                .sorted(Comparator.comparing(path -> !Files.exists(path)))
                .map(path -> share.path().relativize(path) + (Files.exists(path) ? "" : " (missing)"))
                .toList();
        if (!watched.isEmpty()) {
            invocation
                    .console()
                    .notice("writable but watched, as your git or its hooks would use them: "
                            + Text.some(watched, MAX_NAMED)
                            + ". A session that changes one ends with a warning. `"
                            + invocation.context().vault().command("policy") + "` lists them.");
        }
    }

    private void askToEndSessions(Share share) throws IOException {
        int count = new RunningSessions(invocation.context()).endedBy(share);
        String sessions = count == 1 ? "1 running session" : count + " running sessions";
        if (count > 0
                && !invocation.line().has(Option.YES)
                && !invocation.console().confirm("That ends " + sessions + ". Go on?")) {
            throw new Failure("nothing was changed");
        }
        if (count > 0) {
            invocation.console().notice("ending " + sessions);
        }
    }

    private static String outcome(Share share) {
        return switch (share.mode()) {
            case READ_ONLY -> ", read-only";
            case WRITABLE ->
                share.repositories().isEmpty() ? "" : ". Its .git stays read-only: the agent edits, and you commit.";
            case WRITABLE_GIT ->
                ", with .git writable. The risk: the agent can plant hooks and settings there, "
                        + "which run as you whenever your editor or prompt runs git in it.";
        };
    }

    private Path named(String otherwise) {
        return invocation
                .context()
                .host()
                .workingFolder()
                .resolve(invocation.line().onlyWord(otherwise));
    }
}
