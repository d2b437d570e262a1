package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Reporter;
import sandvault.vault.Vault;

/** The half of {@link Import} that runs inside. */
public final class ImportReceiver {
    private ImportReceiver() {}

    /** A file that differs is kept under another name. */
    public static void receive(InputStream parcel, Agent agent, Vault vault, Reporter reporter) throws IOException {
        Parcel.read(parcel, (name, mode, content) -> {
            Optional<ImportedField> field =
                    ImportedField.parse(name).filter(_ -> agent.imports().contains(name));
            if (field.isPresent()) {
                addField(field.get(), new String(content.readAllBytes(), UTF_8), vault, reporter);
                return;
            }
            Path target = vault.home().resolve(name);
            Files.createDirectories(Disk.parent(target));
            Disk.replace(target, content, mode | 0600, draft -> {
                if (Files.isRegularFile(target)
                        && Files.mismatch(target, draft) >= 0
                        && !isOursBesides(target, draft, agent)) {
                    reporter.notice("the sandbox's own " + name + " is now " + Disk.keepCopy(target));
                }
            });
        });
    }

    /** Whether all that the old file has more is what a launch adds, and the next one adds again. */
    private static boolean isOursBesides(Path old, Path draft, Agent agent) throws IOException {
        String before = new String(Files.readAllBytes(old), UTF_8);
        String after = new String(Files.readAllBytes(draft), UTF_8);
        if (!DataFile.isOne(old)) {
            return Notes.withBlock(before, "").equals(Notes.withBlock(after, ""))
                    || Notes.withBlock(before, "").equals(Notes.withBlock("", ""));
        }
        Map<String, Object> expected = DataFile.parse(old, after).orElse(Map.of());
        for (Agent.FirstRun entry : agent.firstRun()) {
            expected = old.endsWith(entry.file()) ? Trees.completed(expected, entry.values()) : expected;
        }
        Optional<Map<String, Object>> present = DataFile.parse(old, before);
        return present.isPresent() && Trees.holdsAll(expected, present.get());
    }

    private static void addField(ImportedField field, String text, Vault vault, Reporter reporter) throws IOException {
        Path file = Disk.real(vault.home().resolve(field.file()));
        String old = DataFile.text(file);
        Map<String, Object> tree = DataFile.parse(file, old)
                .orElseThrow(() -> new Failure(
                        "the sandbox's own " + field.file() + " is malformed, so nothing was added to it."));
        Map<String, Object> merged = field.into(tree, DataFile.parse(file, text).orElseThrow());
        if (!Trees.holdsAll(merged, tree)) {
            reporter.notice("the sandbox's own " + field.file() + " is now " + Disk.keepCopy(file));
        }
        DataFile.update(file, old, DataFile.render(file, merged));
    }
}
