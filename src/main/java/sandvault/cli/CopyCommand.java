package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.home.Clipboard;
import sandvault.home.HostFiles;
import sandvault.launch.HelperSession;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Text;
import sandvault.session.HiddenPaths;
import sandvault.vault.Vault;

record CopyCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> names = invocation.line().allWords();
        if (names.isEmpty() != invocation.line().has(Option.CLIPBOARD)) {
            throw new Failure("`sv cp` needs the files to copy, or else --clipboard.");
        }
        List<String> paths = names.isEmpty()
                ? deliver(List.of(Clipboard.image(invocation.context()))).subList(0, 1)
                : copy(names);
        invocation.report(() -> String.join("\n", paths) + "\n", () -> paths);
        return 0;
    }

    private List<String> copy(List<String> names) throws IOException {
        Vault vault = invocation.context().vault();
        List<Path> files = HostFiles.check(names, invocation.context().host(), vault);
        refuseHidden(files);
        var parcel = new ArrayList<Parcel.Entry>();
        for (int i = 0; i < files.size(); i++) {
            if (!vault.holds(files.get(i))) {
                parcel.add(Parcel.Entry.of(String.valueOf(Path.of(names.get(i)).getFileName()), files.get(i)));
            }
        }
        var placed = new ArrayDeque<>(deliver(parcel));
        var paths = new ArrayList<String>();
        for (Path file : files) {
            paths.add(vault.holds(file) ? Text.printable(file.toString()) : String.valueOf(placed.poll()));
        }
        return paths;
    }

    /** Every session of the vault could read the copy. */
    private void refuseHidden(List<Path> files) throws IOException {
        for (Path hidden : new HiddenPaths(invocation.context()).around(files)) {
            if (files.stream().anyMatch(file -> file.startsWith(hidden))) {
                throw new Failure(
                        hidden + " is hidden from sessions, so nothing was copied. To hand it over, list it in `show` "
                                + "under [secrets] in the settings.");
            }
        }
    }

    /** Returns the path of each copy. Only a session outside any project can write there. */
    private List<String> deliver(List<Parcel.Entry> parcel) throws IOException {
        invocation.setup().ensure();
        String answer = new HelperSession(invocation.context().in(Optional.empty(), List.of()), invocation.console())
                .deliver(List.of("cp"), parcel);
        return Stream.of(answer.split("\0", -1)).map(Text::printable).toList();
    }
}
