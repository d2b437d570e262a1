package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.setup.BuildLog;

/**
 * The file that {@code sv doctor --report} writes. It is wanted when something is broken, so a section that fails holds
 * its error and the others go on. It reads no environment variable, API key, login or session record.
 */
record BugReport(Invocation invocation) {
    private static final DateTimeFormatter FILE_TIME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss");
    /** A package manager's error can name a proxy or a mirror with its password. */
    private static final Pattern URL_USER = Pattern.compile("(?<=://)[^/\\s]+@");

    private interface Content {
        String get() throws IOException;
    }

    /** The call has the user's settings, if they are valid. */
    Path write(String checks) throws IOException {
        VaultContext context = invocation.context();
        String text = "SandVault report for the vault " + context.vault().name() + "\n"
                + "It names users, folders and allowed hosts. Read it before you attach it.\n"
                + section("Versions", this::versions)
                + section("Checks", () -> checks)
                + section("Probes", this::probes)
                + section(
                        "Profile",
                        () -> PolicyCommand.nativeForm(
                                context,
                                invocation.launcher(Optional.empty()).preview().policy()))
                + section("Last build", () -> BuildLog.of(context).read().orElse("There is no log of a build."));
        // Not the working folder, which sessions may read.
        Path file = Files.createTempFile(
                context.host().home(),
                "sandvault-report-" + FILE_TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + "-",
                ".txt");
        Files.writeString(file, withoutPasswords(Text.printable(text)));
        return file;
    }

    static String withoutPasswords(String text) {
        return URL_USER.matcher(text).replaceAll("[removed]@");
    }

    private static String section(String title, Content content) {
        String text;
        try {
            text = content.get();
        } catch (Failure failure) {
            text = "This failed: " + failure.text();
        } catch (IOException e) {
            text = "This failed: " + Failure.of(e).text();
        }
        return "\n== " + title + "\n" + text.stripTrailing() + "\n";
    }

    private String versions() throws IOException {
        var table =
                new Table("sv", Image.version() + ", build " + Image.running().build());
        table.add(
                "system",
                String.join(
                        " ",
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        System.getProperty("os.arch")));
        table.add("java", Runtime.version().toString());
        for (var entry :
                new TreeMap<>(invocation.context().platform().diagnostics().versionCommands()).entrySet()) {
            List<String> command = entry.getValue();
            table.add(
                    entry.getKey(),
                    Programs.find(command.getFirst()).isEmpty()
                            ? "not installed"
                            : Programs.run(Programs.builder(command))
                                    .output()
                                    .lines()
                                    .findFirst()
                                    .orElse(""));
        }
        return table.toString();
    }

    /** It builds nothing, which would replace the log of the build that failed. */
    private String probes() throws IOException {
        VaultContext context = invocation.context();
        Optional<String> reason = context.reasonToBuild();
        if (reason.isPresent()) {
            return "They were not run, as " + reason.get() + ".";
        }
        context.platform().health().remountAfterReboot(context.vault(), context.copy(), invocation.console());
        var verify = new VerifyCommand(invocation);
        return verify.table(verify.outcomes());
    }
}
