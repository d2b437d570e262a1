package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Programs;

/** The machine's git in a folder, with none of its user's settings. */
record RealGit(Path folder) implements Git {
    @Override
    public HostTools.Answer attempt(String input, List<String> words) throws IOException {
        var command = new ArrayList<>(List.of("git"));
        command.addAll(words);
        return HostTools.run(Programs.builder(command).directory(folder.toFile()), input);
    }
}
