package sandvault.launch;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.network.AllowAdvice;
import sandvault.network.Allowed;
import sandvault.network.AllowedFile;
import sandvault.network.Traffic;
import sandvault.os.Prompter;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** Offers the user the hosts that only {@code --learn} let a session reach. */
record LearnedHosts(VaultContext context, String sessionId, List<String> hosts, Prompter prompter) {
    void list() {
        if (!context.settings().network().isLearning()) {
            return;
        }
        prompter.notice(
                hosts.isEmpty()
                        ? "the session asked for no host that the allow-list lacks"
                        : "the session asked for " + Text.count(hosts.size(), "host") + " that the allow-list lacks"
                                + (hosts.size() == Traffic.MAX_HOSTS ? ", and maybe more" : "")
                                + ". Leave out any that you do not know, and allow the rest with:\n  "
                                + new AllowAdvice(Optional.of(sessionId)).command(hosts));
    }

    void ask() throws IOException {
        if (!hosts.isEmpty() && prompter.isTerminal() && prompter.confirm("Allow all of them from now on?")) {
            AllowedFile.of(context).change(allowed -> allowed.plus(Allowed.ofHosts(hosts)));
            prompter.notice("they are on the allow-list, which counts wherever the network is restricted to it. `"
                    + context.vault().command("allow") + "` shows it.");
        }
    }
}
