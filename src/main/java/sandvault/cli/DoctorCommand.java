package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sandvault.container.ImageStore;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.platform.Finding;
import sandvault.project.ProjectCheckup;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsCheckup;
import sandvault.setup.SnapshotCheckup;
import sandvault.setup.UnattendedCheckup;
import sandvault.verify.Doctor;

record DoctorCommand(Invocation invocation) {
    int run() throws IOException {
        VaultContext context = invocation.context();
        Finding settings;
        try {
            context = Invocation.SETTINGS.load(context);
            settings = Finding.ok(
                    "settings", Files.exists(context.host().settingsFile()) ? "they are valid" : "there are none");
        } catch (Failure failure) {
            settings = Finding.problem("settings", failure.text(), "Correct the file, or move it away.");
        }
        List<Finding> others = examine(context);
        List<Finding> findings = prepend(settings, others);
        invocation.report(
                () -> table(findings),
                () -> findings.stream().map(DoctorCommand::object).toList());
        if (invocation.line().has(Option.REPORT)) {
            // An error in the settings can quote a value.
            Finding discreet = settings.level() == Finding.Level.OK
                    ? settings
                    : Finding.problem("settings", "they are not valid, so the rest is without them", "");
            Path file = new BugReport(new Invocation(invocation.line(), context, invocation.console()))
                    .write(table(prepend(discreet, others)));
            invocation
                    .console()
                    .notice("wrote " + file + " for the vault "
                            + context.vault().name() + ". Read it, and attach it to your bug report.");
        }
        return findings.stream().anyMatch(finding -> finding.level() == Finding.Level.PROBLEM) ? 1 : 0;
    }

    private List<Finding> examine(VaultContext configured) throws IOException {
        String remedy = "The other checks were not made.";
        try {
            var findings = new ArrayList<>(new Doctor(invocation.context()).findings());
            findings.addAll(new SettingsCheckup(configured).findings());
            findings.addAll(new UnattendedCheckup(configured).findings());
            findings.addAll(new ProjectCheckup(configured, invocation.console()).findings());
            findings.addAll(new SnapshotCheckup(invocation.context(), invocation.console()).findings());
            findings.addAll(new ImageStore(invocation.context(), invocation.console()).findings());
            return findings;
        } catch (Failure failure) {
            return List.of(Finding.problem("installation", failure.text(), remedy));
        } catch (IOException e) {
            return List.of(Finding.problem("installation", Failure.of(e).text(), remedy));
        }
    }

    private static List<Finding> prepend(Finding first, List<Finding> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }

    private static String table(List<Finding> findings) {
        var table = new Table("STATE", "WHAT", "FINDING");
        for (Finding finding : findings) {
            table.add(state(finding), finding.subject(), finding.text());
            if (!finding.remedy().isEmpty()) {
                table.add("", "", finding.remedy());
            }
        }
        return table.toString();
    }

    private static Object object(Finding finding) {
        return Json.object(
                "state",
                state(finding),
                "subject",
                finding.subject(),
                "finding",
                finding.text(),
                "remedy",
                finding.remedy());
    }

    private static String state(Finding finding) {
        return finding.level().name().toLowerCase(Locale.ROOT);
    }
}
