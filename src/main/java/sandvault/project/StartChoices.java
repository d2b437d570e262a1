package sandvault.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Fields;
import sandvault.os.Lock;
import sandvault.vault.Host;

/** Where the user has chosen to have agents start, for the repositories that they did not make projects. */
public record StartChoices(Host host) {
    private static final String FORMAT = "1";

    public enum Choice {
        CLONE,
        WORKSPACE
    }

    public Optional<Choice> of(Path repository) throws IOException {
        String stored = read().getProperty(repository.toString(), "");
        return Stream.of(Choice.values())
                .filter(choice -> choice.name().equals(stored))
                .findFirst();
    }

    public void remember(Path repository, Choice choice) throws IOException {
        change(choices -> choices.setProperty(repository.toString(), choice.name()));
    }

    public void forget(Path repository) throws IOException {
        if (of(repository).isPresent()) {
            change(choices -> choices.remove(repository.toString()));
        }
    }

    public Path file() {
        return host.stateFolder().resolve("start-choices");
    }

    private Properties read() throws IOException {
        return Files.exists(file())
                ? Fields.read(file(), FORMAT, "Upgrade this sv, or delete that file.")
                : new Properties();
    }

    private void change(Consumer<Properties> edit) throws IOException {
        Files.createDirectories(host.stateFolder());
        Lock.holding(host.buildLock(), () -> {}, () -> {
            Properties choices = read();
            choices.setProperty("format", FORMAT);
            edit.accept(choices);
            Disk.replace(file(), Fields.text(choices, "Where agents start, by repository"), 0600);
        });
    }
}
