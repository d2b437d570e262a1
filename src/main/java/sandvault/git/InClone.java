package sandvault.git;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.InternalSession;
import sandvault.session.VaultContext;

/** Runs work in a clone through a confined session. The results are untrusted, because the sandbox wrote them. */
record InClone(VaultContext context, Path folder, Reporter reporter) implements LargeFiles.Source {
    /** These write beside the clone, and run no git. */
    private static final Set<String> IN_WORKSPACE = Set.of("make-key", "remove");

    InClone(VaultContext context, Clone clone, Reporter reporter) {
        this(context, clone.folder(context.vault()), reporter);
    }

    /** Runs a task of guest/git.sh, which may fail. */
    Programs.Result attempt(String task, String... words) throws IOException {
        return script(task, List.of(words)).capture(List.of(), reporter);
    }

    String run(String task, String... words) throws IOException {
        return checked(attempt(task, words)).strip();
    }

    /** Puts files in the clone, by their names from its top. */
    void deliver(List<Parcel.Entry> parcel) throws IOException {
        checked(helper("unpack", List.of()).capture(parcel, reporter));
    }

    /** A submodule's .git only points to the folder that has the files. */
    @Override
    public void collectFromGitFolder(List<String> names, Parcel.Receiver receiver) throws IOException {
        String gitFolder = attempt("git-folder").output().strip();
        if (!gitFolder.startsWith("/") || gitFolder.indexOf(0) >= 0) {
            return;
        }
        new InClone(context, Path.of(gitFolder), reporter)
                .helper("pack", names)
                .receive(List.of(), stream -> Parcel.read(stream, receiver), reporter);
    }

    int serve(String service, OutputStream git) throws IOException {
        return script(service, List.of(context.host().variable("GIT_PROTOCOL")))
                .serve(session -> PacketFilter.copy(session, git), reporter);
    }

    private String checked(Programs.Result result) {
        if (!result.succeeded()) {
            throw new Failure("the work in " + folder + " failed with status " + result.status());
        }
        return result.output();
    }

    private InternalSession script(String task, List<String> words) throws IOException {
        return session("git.sh", task, words);
    }

    private InternalSession helper(String task, List<String> words) throws IOException {
        return session("helper", task, words);
    }

    private InternalSession session(String program, String task, List<String> words) throws IOException {
        var arguments = new ArrayList<>(List.of(task, folder.toString()));
        arguments.addAll(words);
        return InternalSession.of(
                IN_WORKSPACE.contains(task) ? context : new CloneScope(context).workingIn(folder), program, arguments);
    }
}
