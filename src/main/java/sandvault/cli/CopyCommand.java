package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import sandvault.home.HostFiles;
import sandvault.launch.HelperSession;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Parcel;
import sandvault.os.Text;
import sandvault.vault.Vault;

record CopyCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> names = invocation.line().allWords();
        if (names.isEmpty()) {
            throw new Failure("`sv cp` needs the files to copy.");
        }
        Vault vault = invocation.context().vault();
        List<Path> files = HostFiles.check(names, invocation.context().host(), vault);
        var parcel = new ArrayList<Parcel.Entry>();
        for (int i = 0; i < files.size(); i++) {
            if (!vault.holds(files.get(i))) {
                parcel.add(Parcel.Entry.of(String.valueOf(Path.of(names.get(i)).getFileName()), files.get(i)));
            }
        }
        invocation.setup().ensure();
        var placed = new ArrayDeque<>(List.of(new HelperSession(invocation.context(), invocation.console())
                .deliver(List.of("cp"), parcel)
                .split("\0", -1)));
        var paths = new ArrayList<String>();
        for (Path file : files) {
            paths.add(Text.printable(vault.holds(file) ? file.toString() : String.valueOf(placed.poll())));
        }
        invocation
                .console()
                .print(invocation.line().has(Option.JSON) ? Json.document(paths) : String.join("\n", paths) + "\n");
        return 0;
    }
}
