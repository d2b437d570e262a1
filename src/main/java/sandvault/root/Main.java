package sandvault.root;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.root.common.Provisioner;
import sandvault.root.linux.LinuxProvisioner;
import sandvault.root.macos.MacProvisioner;
import sandvault.vault.Ids;
import sandvault.vault.ShareFile;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** All that runs as root starts here. It reads no settings, and only {@code restore} needs no password. */
public final class Main {
    /** The exit status that tells the caller that an error was already printed. Status 1 could also be sudo's own. */
    public static final int REPORTED = 3;

    /** Begins a line on stderr that is meant for the build's log, and not for the user. */
    public static final String LOG_ONLY = "sv-log: ";

    /** The task that builds, and then sets up containers. */
    public static final String BUILD_FOR_CONTAINERS = "build --containers";

    private Main() {}

    public static void main(String[] arguments) {
        try {
            run(List.of(arguments));
        } catch (Failure failure) {
            fail(failure);
        } catch (IOException e) {
            fail(Failure.of(e));
        }
    }

    private static void run(List<String> arguments) throws IOException {

        if (arguments.equals(List.of("restore"))) {
            var messages = new Messages(0, false);
            new Installer(provisioner(messages), Image.running(), messages).restore();
            return;
        }
        if (arguments.size() < 7) {
            throw new Failure("this program is for sv to run");
        }
        String user = arguments.get(1);
        var host = new Ids(Integer.parseInt(arguments.get(2)), Integer.parseInt(arguments.get(3)));
        var messages = new Messages(
                Integer.parseInt(arguments.get(4)), arguments.getFirst().startsWith("build"));
        Provisioner provisioner = provisioner(messages);
        var installer = new Installer(provisioner, Image.running(), messages);
        Vault vault = provisioner.layout().vault(user, new VaultName(arguments.get(6)));
        List<String> words = arguments.subList(7, arguments.size());
        switch (arguments.getFirst()) {
            case "build", BUILD_FOR_CONTAINERS -> {
                installer.build(vault, host, Integer.parseInt(arguments.get(5)));
                if (!words.isEmpty()) {
                    share(installer, vault, host, words);
                }
                if (arguments.getFirst().equals(BUILD_FOR_CONTAINERS)) {
                    installer.allowContainers(vault);
                }
            }
            case "uninstall" ->
                installer.uninstall(
                        words.stream()
                                .map(name -> provisioner.layout().vault(user, new VaultName(name)))
                                .toList(),
                        host);
            case "share" -> share(installer, vault, host, words);
            case "unshare" -> installer.unshare(vault, host, Path.of(words.getFirst()));
            default -> throw new Failure("unknown task " + arguments.getFirst());
        }
    }

    private static Provisioner provisioner(Reporter reporter) {
        return System.getProperty("os.name").equals("Linux")
                ? new LinuxProvisioner(reporter)
                : new MacProvisioner(reporter);
    }

    /** The first word is a folder to withdraw first, or is empty. The others are those of {@link ShareFile#words}. */
    private static void share(Installer installer, Vault vault, Ids host, List<String> words) throws IOException {
        if (!words.getFirst().isEmpty()) {
            installer.unshare(vault, host, Path.of(words.getFirst()));
        }
        installer.share(vault, ShareFile.parse(words.subList(1, words.size())));
    }

    private static void fail(Failure failure) {
        new Messages(0, false).notice(failure.text());
        System.exit(REPORTED);
    }

    private record Messages(int verbosity, boolean isLogged) implements Reporter {
        @Override
        public void say(int level, String text) {
            if (verbosity >= level) {
                System.err.println("sv: " + Text.printable(text));
            } else if (isLogged) {
                Text.printable(text).lines().forEach(line -> System.err.println(LOG_ONLY + line));
            }
        }
    }
}
