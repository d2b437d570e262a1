package sandvault.root.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.SshServerSettings;
import sandvault.vault.Vault;

/**
 * The sshd configuration for a vault's account. It admits the host user's chosen SSH keys, and only to a confined
 * session.
 */
public record SshRules(Vault vault, Path file) {

    /**
     * Writes the rules, and returns whether sshd has to reload them. They are written even if sshd is missing, in case
     * it is installed later.
     */
    public boolean write(Image copy, Reporter reporter) throws IOException {
        // sshd's configuration names this script, so that an upgrade does not have to change the configuration.
        Disk.folder(Disk.parent(authorizedKeysCommand()), 0, 0, 0755);
        Disk.replace(
                authorizedKeysCommand(),
                "#!/bin/sh\nexec " + Text.shellWord(copy.libexec("ssh-keys").toString()) + " " + vault.name()
                        + " \"$@\"\n",
                0755);
        Optional<String> obstacle = obstacle();
        obstacle.ifPresent(reason -> reporter.notice("SSH logins to the account stay disabled, as " + reason));
        String text =
                "# Written by `sv build`.\n" + (obstacle.isPresent() ? "DenyUsers " + vault.account() + "\n" : rules());
        if (Files.exists(file) && Files.readString(file).equals(text)) {
            return false;
        }
        Files.createDirectories(Disk.parent(file));
        Disk.replace(file, text, 0644);
        return true;
    }

    public boolean remove() throws IOException {
        Files.deleteIfExists(authorizedKeysCommand());
        Disk.deleteIfEmpty(Disk.parent(authorizedKeysCommand()));
        return Files.deleteIfExists(file);
    }

    private String rules() {
        return """
            Match User %s
                AuthenticationMethods publickey
                PubkeyAuthentication yes
                # The sandbox can write the account's own files of keys and commands.
                AuthorizedKeysFile none
                AuthorizedPrincipalsFile none
                TrustedUserCAKeys none
                PermitUserRC no
                AuthorizedKeysCommand %s %%k
                AuthorizedKeysCommandUser "%s"
                # sshd itself would do these, outside the sandbox. The forced command also displaces its built-in sftp.
                DisableForwarding yes
                AllowAgentForwarding no
                X11Forwarding no
                PermitTunnel no
                ForceCommand sv-ssh
            Match all
            """.formatted(vault.account(), authorizedKeysCommand(), vault.user());
    }

    private Optional<String> obstacle() throws IOException {
        if (vault.user().matches("(?s).*[\"\\\\\\p{Cntrl}].*")) {
            return Optional.of("sshd's settings cannot hold your user name");
        }
        // `sshd -T` is the better source, but it does not answer while sshd is stopped, so the files are read too.
        boolean readsVariables = SshServerSettings.readsUsersVariables()
                || (Programs.find("sshd").isPresent()
                        && SshServerSettings.readsUsersVariables(
                                Programs.run("sshd", "-T").output()));
        return readsVariables
                ? Optional.of("sshd has PermitUserEnvironment on, through which the sandbox could run code unconfined")
                : Optional.empty();
    }

    private Path authorizedKeysCommand() {
        return vault.record().resolveSibling("ssh").resolve(vault.account().text());
    }
}
