package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Text;

/** The ignored files that the settings name for a new task, such as .env.test. */
record TaskFiles(Project.Local source, HostTools tools) {
    private static final int MAX_FILES = 1000;
    private static final int MAX_NAMED = 5;

    /** Naming a file is the user's consent, so one that the project hides is copied too. */
    List<Parcel.Entry> parcel() throws IOException {
        List<String> patterns = tools.context().settings().folders().copiedToTasks();
        if (patterns.isEmpty() || source.bare()) {
            return List.of();
        }
        var words = new ArrayList<>(List.of("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"));
        patterns.forEach(pattern -> words.add(":(glob)" + pattern));
        List<String> names = tools.list(source.top(), words.toArray(String[]::new)).stream()
                .filter(name -> !name.endsWith("/"))
                .toList();
        if (names.size() > MAX_FILES) {
            throw new Failure("copy under [tasks] in the settings matches " + names.size() + " files, and the limit is "
                    + MAX_FILES + ". Name fewer, or install the rest inside.");
        }
        var entries = new ArrayList<Parcel.Entry>();
        for (String name : names) {
            entries.add(Changes.entryOf(source.top(), name));
        }
        if (!names.isEmpty()) {
            tools.reporter().notice("the task gets a copy of " + Text.oneLine(Text.some(names, MAX_NAMED)));
        } else {
            tools.reporter().step("copy under [tasks] in the settings matches no ignored file");
        }
        return entries;
    }
}
