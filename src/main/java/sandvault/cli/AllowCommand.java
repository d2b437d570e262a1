package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.config.Presets;
import sandvault.history.History;
import sandvault.network.Allowed;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.project.AllowListEditor;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.VaultName;

/** {@code sv allow}: adds to the allow-list, withdraws from it, or lists what was refused. */
final class AllowCommand {
    private final Invocation invocation;
    private final CommandLine line;
    private final Console console;
    private final VaultContext context;
    private final AllowListEditor editor;

    AllowCommand(Invocation invocation) throws IOException {
        this.invocation = invocation;
        this.line = invocation.typedLine();
        this.console = invocation.console();
        var history = new History(invocation.context(), Optional.empty());
        Optional<SessionRecord> session =
                line.value(Option.SESSION).map(history::named).map(record -> history.named(record.sessionId()));
        if (session.isEmpty()) {
            new FolderChoice(line, invocation.context()).refuseMovedProject();
        }
        this.context = session.isPresent() ? contextOf(session.get()) : invocation.context();
        this.editor = new AllowListEditor(context, history, session, console);
    }

    int run() throws IOException {
        Allowed entries = new TypedOptions(line).toAllow();
        if (line.has(Option.REMOVE)) {
            return remove(entries);
        }
        if (entries.hasEntries()) {
            return add(entries);
        }
        var listing = new AllowListing(editor, network(), invocation);
        listing.print();
        List<String> picked = listing.pick();
        return picked.isEmpty() ? 0 : add(Allowed.ofHosts(picked));
    }

    private int add(Allowed entries) throws IOException {
        Network network = network();
        Network listed = entries.addTo(network.with(Network.Mode.ALLOW_LIST, network.source()));
        for (int port : listed.numbers(Network.Use.PUBLISH)) {
            if (listed.reached().contains(port)) {
                throw new Failure("port " + port + " cannot be both reached and published.");
            }
        }
        boolean once = line.has(Option.ONCE);
        boolean followed = once ? editor.addOnce(entries) : editor.add(entries);
        console.notice("allowed " + String.join(", ", entries.words()) + " " + editor.place()
                + (once ? ", until the session ends" : ", from now on"));
        warnOfLikelyMistakes(entries.hosts());
        if (!once
                && network.mode() != Network.Mode.ALLOW_LIST
                && editor.running().isEmpty()) {
            console.notice("that counts only in sessions with an allow-list, and the network there is " + network.mode()
                    + ". " + howToRestrict(network));
        }
        return followed ? 0 : 1;
    }

    private int remove(Allowed entries) throws IOException {
        if (!entries.hasEntries()) {
            throw new Failure(Option.REMOVE + " needs a host or a port. `sv allow` lists them.");
        }
        boolean once = line.has(Option.ONCE);
        Allowed unknown = entries.minus(editor.temporary()).minus(once ? Allowed.NOTHING : editor.lasting());
        if (unknown.hasEntries()) {
            throw new Failure("`sv allow" + (once ? " --once" : "") + "` has not added "
                    + String.join(", ", unknown.words()) + " " + editor.place()
                    + ", so nothing was changed. `sv policy` shows where each entry comes from.");
        }
        boolean followed = editor.remove(entries, once);
        console.notice("withdrew " + String.join(", ", entries.words()) + " " + editor.place());
        warnOfOtherGrants(entries.hosts());
        return followed ? 0 : 1;
    }

    private String howToRestrict(Network network) {
        if (network.hasChosenMode()) {
            return network.source() + " sets that.";
        }
        return context.vault().scope().project().isPresent()
                ? "`sv init --allow HOST` restricts it."
                : "`sv init` makes a project with one, and `mode` under [network] in the settings restricts every session.";
    }

    private void warnOfLikelyMistakes(List<String> hosts) {
        List<String> presets = new Presets(Image.running()).names();
        for (String host : hosts) {
            if (presets.contains("@" + host)) {
                console.notice("warning: " + host + " is a host's name. The preset is @" + host + ".");
            } else if (host.matches("localhost(:\\d+)?")) {
                console.notice("warning: " + host + " opens no port of this machine. `sv allow --reach PORT` does.");
            } else if (host.matches("\\*\\.[a-z]{2,3}(:\\d+)?")) {
                console.notice("warning: anyone can register a name that " + host + " allows.");
            }
        }
    }

    private void warnOfOtherGrants(List<String> hosts) throws IOException {
        Network network = network();
        for (String host : hosts) {
            Destination.parse(host, 443)
                    .flatMap(network::grantFor)
                    .ifPresent(grant -> console.notice("warning: " + host + " is still allowed, by the entry "
                            + grant.pattern() + " (" + grant.reason() + ", " + grant.source() + ")"));
        }
    }

    private Network network() throws IOException {
        return editor.temporary()
                .addTo(Invocation.SETTINGS.load(context).settings().network());
    }

    private VaultContext contextOf(SessionRecord session) throws IOException {
        VaultContext caller = invocation.context();
        if (session.text(Field.POLICY).isEmpty()) {
            throw new Failure(
                    "session " + session.shortId() + " is an undo or a plain SSH login, and has no allow-list.");
        }
        VaultContext vault = VaultContext.of(
                caller.platform(),
                caller.host(),
                Image.running(),
                new VaultName(session.text(Field.VAULT).orElseThrow()));
        Optional<Path> project = session.path(Field.SETTINGS_OF);
        if (project.isPresent()
                && new Shares(vault.vault())
                        .at(project.get())
                        .filter(Share::isProject)
                        .isEmpty()) {
            throw new Failure(
                    "session " + session.shortId() + " ran in " + project.get() + ", which is no longer a project.");
        }
        return vault.in(project, List.of());
    }
}
