package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/**
 * An SSH key that gives one clone access to one repository. Its private half is made inside the sandbox, and never
 * leaves.
 */
record DeployKey(Clone kept, Address origin, HostTools tools) {
    private static final Pattern PUBLIC = Pattern.compile("ssh-ed25519 [A-Za-z0-9+/]{68}");

    static String sshAddress(String repository) {
        return "git@github.com:" + repository + ".git";
    }

    static String title(Clone clone) throws IOException {
        return "sandvault-deploy-" + clone.name() + "@" + Programs.check("uname", "-n");
    }

    /** Sets up the deploy key, and returns its public half if the user has to register it. */
    Optional<String> setUp(boolean write) throws IOException {
        VaultContext context = tools.context();
        Reporter reporter = tools.reporter();
        var inside = new InClone(context, kept, reporter);
        String file = kept.key(context.vault()).toString();
        Matcher made = PUBLIC.matcher(inside.run("make-key", file, title(kept)));
        if (!made.lookingAt()) {
            throw new Failure(file + " is not an ed25519 SSH key. Delete it and try again.");
        }
        String line = made.group() + " " + title(kept);
        Optional<String> repository = origin.onGitHub();
        // The deploy key is recorded before it is registered, so that `sv uninstall` names it whatever happens next.
        kept.withKeyFor(repository.map(DeployKey::page).orElse(origin.clean())).write(context);

        if (repository.isEmpty()) {
            if (origin.usesSsh()) {
                inside.run("use-key", file, origin.clean());
            }
            reporter.notice(origin + " is not on GitHub, so add this public key there yourself"
                    + (write ? ", with write access" : "")
                    + (origin.usesSsh()
                            ? "."
                            : ". The deploy key works only once the clone's origin is an SSH address, with " + file
                                    + " in core.sshCommand."));
            return Optional.of(line);
        }
        Optional<Boolean> writable = register(repository.get(), made.group(), line, write);
        if (writable.isEmpty()) {
            reporter.notice("add this public key at " + page(repository.get()) + (write ? ", with write access" : "")
                    + ". Then run this again where gh works, or point the clone at " + sshAddress(repository.get())
                    + " with " + file + " in core.sshCommand.");
            return Optional.of(line);
        }
        inside.run("use-key", file, sshAddress(repository.get()));
        reporter.notice("the deploy key for " + repository.get()
                + (writable.get() ? " allows pull and push" : " allows pull, and no push"));
        return Optional.empty();
    }

    /** Registers the deploy key and returns whether it can write, or empty if it could not be registered. */
    private Optional<Boolean> register(String repository, String key, String line, boolean write) throws IOException {
        if (!tools.has("gh") || !gh("auth", "status").succeeded()) {
            tools.reporter().notice("gh is missing or not signed in, so the deploy key is not registered");
            return Optional.empty();
        }
        HostTools.Answer listed = gh("repo", "deploy-key", "list", "-R", repository, "--json", "id,key,title,readOnly");
        if (!listed.succeeded()) {
            return failed("list the deploy keys of " + repository, listed);
        }
        Optional<Map<?, ?>> present = find(listed.output(), key);
        if (present.isPresent()) {
            boolean readOnly = Boolean.TRUE.equals(present.get().get("readOnly"));
            if (!readOnly || !write) {
                return Optional.of(!readOnly);
            }
            // GitHub cannot change a deploy key's access in place.
            HostTools.Answer deleted = gh(
                    "repo", "deploy-key", "delete", String.valueOf(present.get().get("id")), "-R", repository);
            if (!deleted.succeeded()) {
                return failed("replace the read-only deploy key", deleted).or(() -> Optional.of(false));
            }
        }
        // gh reads a file of the host's, because a session could replace one in the sandbox.
        Path file = Files.writeString(Files.createTempFile("sv-deploy-", ".pub"), line + "\n");
        try {
            var words = new ArrayList<>(
                    List.of("repo", "deploy-key", "add", file.toString(), "--title", title(kept), "-R", repository));
            if (write) {
                words.add("--allow-write");
            }
            HostTools.Answer added = gh(words.toArray(String[]::new));
            return added.succeeded() ? Optional.of(write) : failed("add the deploy key", added);
        } finally {
            Files.delete(file);
        }
    }

    /**
     * Finds the deploy key by the public key. One that shares only our title is from a key file that is gone, or from
     * another machine.
     */
    private Optional<Map<?, ?>> find(String listing, String key) throws IOException {
        String title = title(kept);
        // With no deploy keys gh prints nothing at all.
        if (Json.read("{\"keys\":" + listing + "}").orElse(Map.of()).get("keys") instanceof List<?> keys) {
            for (Object item : keys) {
                if (item instanceof Map<?, ?> entry
                        && (entry.get("key") instanceof String text
                                ? text.startsWith(key)
                                : title.equals(entry.get("title")))) {
                    return Optional.of(entry);
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Boolean> failed(String what, HostTools.Answer answer) {
        tools.reporter().notice("gh could not " + what + ": " + answer.complaint());
        return Optional.empty();
    }

    private HostTools.Answer gh(String... words) throws IOException {
        return HostTools.run(tools.builder("gh", Path.of("/"), List.of(words)), "");
    }

    private static String page(String repository) {
        return "https://github.com/" + repository + "/settings/keys";
    }
}
