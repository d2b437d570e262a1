package sandvault.ssh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.session.SupervisedDirectory;
import sandvault.session.Transport;
import sandvault.session.VaultContext;

/** Reaches the account through this machine's sshd. The plan and the signals still travel in files. There is no probe
 * beforehand, since a recent sshd penalises connections that do not log in. */
public final class SshTransport implements Transport {
    private static final String ADDRESS = "127.0.0.1";
    private static final List<String> OPTIONS = List.of(
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "IdentityAgent=none",
            "ForwardAgent=no",
            "ClearAllForwardings=yes",
            "StrictHostKeyChecking=yes",
            "HostKeyAlias=this-machine",
            "GlobalKnownHostsFile=/dev/null",
            "UpdateHostKeys=no",
            "EscapeChar=none",
            "ConnectTimeout=5",
            "LogLevel=ERROR");

    private final VaultContext context;
    private final boolean terminal;
    private final int port;
    private final Path key;
    private final String hostKeys;

    public SshTransport(VaultContext context, boolean terminal, boolean mayChange) throws IOException {
        this.context = context;
        this.terminal = terminal;
        this.port = context.settings().sshPort();
        this.key = new AuthorizedKeys(context.host(), context.vault()).own();
        requireClient();
        ensureKey(mayChange);
        LoginVariables.leave(context.host());
        this.hostKeys = hostKeys();
    }

    @Override
    public List<String> command(SupervisedDirectory directory) throws IOException {
        Path folder = directory.path();
        Disk.chmod(Files.writeString(folder.resolve("known"), hostKeys), 0600);
        Disk.chmod(Files.createFile(folder.resolve("log")), 0600);
        // ssh ignores these signals, which the supervisor passes on to the program. ssh installs no handler for a
        // signal that is already ignored.
        var command = new ArrayList<>(List.of(
                "/bin/sh",
                "-c",
                "trap '' HUP INT QUIT TERM USR1; export TERM=\"$0\"; exec ssh \"$@\"",
                context.host().variable("TERM")));
        command.addAll(List.of(
                "-F",
                "/dev/null",
                terminal ? "-tt" : "-T",
                "-p",
                "" + port,
                "-E",
                folder.resolve("log").toString()));
        // ssh expands % and ${ in these, and splits them at spaces.
        command.addAll(List.of(
                "-o",
                "IdentityFile=\"" + key.toString().replace("%", "%%") + "\"",
                "-o",
                "UserKnownHostsFile=" + folder.resolve("known")));
        OPTIONS.forEach(option -> command.addAll(List.of("-o", option)));
        command.addAll(List.of("-l", context.vault().account().text(), ADDRESS, "sv-plan " + directory.id()));
        return command;
    }

    @Override
    public String advice(SupervisedDirectory directory) {
        Path log = directory.path().resolve("log");
        String said = Disk.readUntrusted(Disk.real(log), 1 << 14).orElse("").strip();
        String server = "the SSH server on port " + port;
        if (said.contains("Host key verification failed")) {
            return server
                    + " does not have a host key of this machine's /etc/ssh, so nothing was sent. Check [ssh] port in the settings.";
        }
        if (said.matches("(?s).*(connect to host|banner exchange|kex_exchange_identification).*")) {
            return "no SSH server answers on " + ADDRESS + ":" + port + ". "
                    + context.platform().diagnostics().sshRemedy() + " [ssh] port in the settings names another port.";
        }
        String rebuild = "Run `" + context.vault().command("build --rebuild") + "` and restart the server.";
        if (said.contains("Permission denied")) {
            return server + " rejected the SSH key " + key + ". " + rebuild
                    + " Its settings have to include /etc/ssh/sshd_config.d, and any AllowUsers or AllowGroups has to name "
                    + context.vault().account() + ".";
        }
        return server + " did not start the session" + (said.isEmpty() ? "" : " (" + said + ")") + ". " + rebuild;
    }

    private static void requireClient() {
        if (Programs.find("ssh").isEmpty() || Programs.find("ssh-keygen").isEmpty()) {
            throw new Failure("--ssh needs OpenSSH's client. Install it and try again.");
        }
    }

    private void ensureKey(boolean mayChange) throws IOException {
        Path publicKey = Path.of(key + ".pub");
        if (Files.exists(key) && Files.exists(publicKey)) {
            return;
        }
        if (!mayChange) {
            throw new Failure("the SSH key " + key + " is missing, and --no-build forbids a change.");
        }
        Files.createDirectories(context.host().stateFolder());
        Lock.holding(context.host().buildLock(), () -> {}, () -> {
            if (!Files.exists(Disk.parent(key))) {
                Disk.chmod(Files.createDirectory(Disk.parent(key)), 0700);
            }
            if (!Files.exists(key)) {
                Files.deleteIfExists(publicKey);
                Programs.check(
                        "ssh-keygen",
                        "-q",
                        "-t",
                        "ed25519",
                        "-N",
                        "",
                        "-C",
                        context.host().user() + "-to-sandvault@" + ADDRESS,
                        "-f",
                        key.toString());
            }
            Disk.replace(publicKey, Programs.check("ssh-keygen", "-y", "-P", "", "-f", key.toString()) + "\n", 0644);
        });
    }

    /** Reads the host keys from root's own files, so that no first connection has to be trusted. */
    private static String hostKeys() throws IOException {
        var lines = new StringBuilder();
        for (Path file : Disk.list(Path.of("/etc/ssh"))) {
            if (String.valueOf(file.getFileName()).matches("ssh_host_\\w+_key\\.pub") && Files.isReadable(file)) {
                lines.append("this-machine " + Files.readString(file).strip() + "\n");
            }
        }
        return lines.toString();
    }
}
