package sandvault.container;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.Finding;
import sandvault.session.InternalSession;
import sandvault.session.RunningSessions;
import sandvault.session.VaultContext;
import sandvault.vault.Scope;
import sandvault.vault.Vault;

/** A vault's images and volumes. They lie in the account's home and belong to its subordinate ids, so a session does the work. */
public record ImageStore(VaultContext context, Reporter reporter) {
    private static final String SUBJECT = "containers";
    private static final long MEGABYTE = 1_000_000;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** The space on disk, in bytes. */
    public record Usage(long images, long volumes) {
        public static final Usage NONE = new Usage(0, 0);

        public String withRemedy(Vault vault) {
            return equals(NONE) ? toString() : this + ". `" + vault.command("containers remove") + "` frees that";
        }

        @Override
        public String toString() {
            return "images take " + Math.ceilDiv(images, MEGABYTE) + " MB, and volumes "
                    + Math.ceilDiv(volumes, MEGABYTE) + " MB";
        }
    }

    static Path folder(Vault vault) {
        return vault.ownData().resolve("containers");
    }

    public boolean mayExist() throws IOException {
        return context.platform().containers().wasSetUp(context.vault());
    }

    public Usage usage() throws IOException {
        String[] bytes = run("measure", "measuring the images").strip().split(" ", -1);
        if (bytes.length != 2 || !Stream.of(bytes).allMatch(number -> number.matches("\\d{1,18}"))) {
            throw new Failure("the session that was to measure the images gave no answer.");
        }
        return new Usage(Long.parseLong(bytes[0]), Long.parseLong(bytes[1]));
    }

    /** Refuses while a session has containers, as those may be running from it. */
    public void refuseIfInUse() throws IOException {
        Optional<String> other = new RunningSessions(context)
                .firstWhosePolicy(policy -> policy.containers().isPresent());
        if (other.isPresent()) {
            throw new Failure("session " + other.get()
                    + " may be using the images. Wait for it, or end it with `sv kill " + other.get() + "`.");
        }
    }

    public void remove() throws IOException {
        refuseIfInUse();
        var _ = run("remove", "removing the images");
    }

    /** Deletes the volumes and networks of a folder that is gone, so that a new one at its path starts without them. */
    public void removeVolumesOf(Path folder) throws IOException {
        if (mayExist() && context.reasonToBuild().isEmpty()) {
            var _ = run("remove-project", "removing the volumes", ContainerFeature.nameOf(folder));
        }
    }

    /** For {@code sv doctor}, which says nothing of containers to those who use none. */
    public List<Finding> findings() throws IOException {
        if (!mayExist() || context.reasonToBuild().isPresent()) {
            return List.of();
        }
        Vault vault = context.vault();
        Optional<String> missing = context.platform().containers().missing(vault);
        if (missing.isPresent()) {
            return List.of(
                    Finding.problem(SUBJECT, missing.get(), "Run `" + vault.command("build --containers") + "`."));
        }
        try {
            return List.of(Finding.ok(SUBJECT, usage().withRemedy(vault)));
        } catch (Failure failure) {
            return List.of(
                    Finding.warning(SUBJECT, failure.text(), "Try `" + vault.command("verify --containers") + "`."));
        }
    }

    private String run(String task, String activity, String... operands) throws IOException {
        Vault vault = context.vault()
                .with(Scope.WHOLE_VAULT)
                .with(List.of(), context.vault().neighbours());
        context.platform().health().remountAfterReboot(vault, context.copy(), reporter);
        var arguments = new ArrayList<>(List.of(task, folder(vault).toString()));
        arguments.addAll(List.of(operands));
        try (var _ = reporter.progress(activity, PATIENCE)) {
            Programs.Result result = InternalSession.onContainerFiles(context.with(vault), arguments)
                    .capture(List.of(), reporter);
            if (!result.succeeded()) {
                throw new Failure(activity + " failed with status " + result.status() + ".");
            }
            return result.output();
        }
    }
}
