package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import sandvault.os.Image;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** The remote in the user's repository. Its serving side runs in a session, so a plain fetch or push is safe. */
record RemoteSetting(Project.Local project, HostTools tools) {
    static final String USUAL = "sandvault";
    /**
     * A dummy URL, since git requires one. Only the serving command names the clone, so git has no other way to reach
     * it.
     */
    static final String NOWHERE = "/dev/null/sandvault";

    /** Adds or corrects the remote, and returns the clone's record with the remote's name. */
    Clone ensure(Clone clone) throws IOException {
        Map<String, String> present = present();
        String name = clone.remote().isEmpty() ? freeName(clone, present) : clone.remote();
        var wanted = new LinkedHashMap<String, String>();
        // The URL is set last, so that an interrupted run leaves no remote that the host's git would serve itself.
        Vault vault = tools.context().vault();
        wanted.put("uploadpack", server(vault, "upload-pack", clone));
        wanted.put("receivepack", server(vault, "receive-pack", clone));
        // With push.negotiate, git would serve this address itself.
        wanted.put("pushurl", NOWHERE);
        wanted.put("tagopt", "--no-tags");
        // Git LFS would otherwise access the clone directly. `sv pull` copies its files.
        wanted.put("lfsurl", project.store().toUri().toString());
        wanted.put("fetch", "+refs/heads/*:refs/remotes/" + name + "/*");
        wanted.put("url", clone.folder(tools.context().vault()).toString());
        for (var setting : wanted.entrySet()) {
            String key = "remote." + name + "." + setting.getKey();
            if (!setting.getValue().equals(present.get(key))) {
                tools.git(project.top(), "config", "--local", "--replace-all", key, setting.getValue());
            }
        }
        return clone.withRemote(name);
    }

    /**
     * Returns the serving shell command, to which git appends a path that is ignored. For a clone's top folder, use the
     * overload that takes a Clone.
     */
    static String server(Vault vault, String service, Path clone) {
        Path sv = Image.running().origin().resolve("bin/sv");
        return "SANDVAULT_ARGS= " + Text.shellWord(sv.toString()) + " --vault " + vault.name() + " git-serve " + service
                + " -- " + Text.shellWord(clone.toString());
    }

    /** A remote can outlive its clone, so its command says which clone of that name it means. */
    static String server(Vault vault, String service, Clone clone) {
        return server(vault, service, clone.folder(vault)) + (clone.id().isEmpty() ? "" : " " + clone.id());
    }

    /** Whether the remote that the record names is still this clone's. */
    boolean serves(Clone clone) throws IOException {
        return serves(clone, tools.context().vault(), present());
    }

    private static boolean serves(Clone clone, Vault vault, Map<String, String> present) {
        String key = "remote." + clone.remote();
        return clone.folder(vault).toString().equals(present.get(key + ".url"))
                && clone.isServedBy(present.getOrDefault(key + ".uploadpack", ""));
    }

    private Map<String, String> present() throws IOException {
        var present = new HashMap<String, String>();
        for (String entry : tools.tryGit(project.top(), "config", "--local", "-z", "--get-regexp", "^remote\\.")
                .output()
                .split("\0", -1)) {
            String[] keyAndValue = entry.split("\n", 2);
            present.put(keyAndValue[0], keyAndValue[keyAndValue.length - 1]);
        }
        return present;
    }

    /** Worktrees and vaults each have a clone, and share the repository's remotes. */
    private String freeName(Clone clone, Map<String, String> present) throws IOException {
        VaultContext context = tools.context();
        var taken = new HashSet<String>();
        for (Vault vault : context.vaults().all()) {
            for (Clone other : Clone.all(vault, context.host())) {

                if (other.isThere(vault)
                        && !other.folder(vault).equals(clone.folder(context.vault()))
                        && serves(other, vault, present)) {
                    taken.add(other.remote());
                }
            }
        }
        String base = USUAL + (clone.task().isEmpty() ? "" : "-" + clone.task());
        for (int number = 1; ; number++) {
            String name = number == 1 ? base : base + "-" + number;
            if (!taken.contains(name)) {
                return name;
            }
        }
    }
}
