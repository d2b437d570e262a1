package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Plan;
import sandvault.platform.StandardStreams;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.repository.Protection;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** Plans one run of a program in a vault, and has it carried out. */
public record Session(VaultContext context, Request request, Reporter reporter) {
    public interface Output {
        void read(InputStream stream) throws IOException;
    }

    public Ending run(Transport transport) throws IOException {
        return supervise(transport, context.platform().standardStreams(request.confined()), reporter);
    }

    /** For plain SSH logins, which have no supervisor. Each puts an id of its own in the place of this one. */
    public void leaveStanding() throws IOException {
        String id = newId();
        writeStanding(context.vault(), id, plan(draft(id)));
    }

    public static void refuseStanding(Vault vault, String reason) throws IOException {
        var plan = new Plan();
        plan.add("refusal", Text.printable(reason));
        writeStanding(vault, newId(), plan);
    }

    private static void writeStanding(Vault vault, String id, Plan plan) throws IOException {
        Disk.replace(vault.plans().resolve("standing"), id + '\0' + new String(plan.bytes(), UTF_8), 0640);
    }

    /** Runs with a parcel as its input, and returns the status with the first MiB of stdout. */
    public Programs.Result capture(Transport transport, List<Parcel.Entry> parcel, Reporter messages)
            throws IOException {
        var output = new ByteArrayOutputStream();
        var streams =
                new Capture(Optional.of(parcel), stream -> output.writeBytes(stream.readNBytes(1 << 20)), messages);
        return new Programs.Result(supervise(transport, streams, messages).status(), output.toString(UTF_8));
    }

    /** Runs with a parcel as its input, and hands stdout on as it comes. */
    public void receive(Transport transport, List<Parcel.Entry> parcel, Output output, Reporter messages)
            throws IOException {
        supervise(transport, new Capture(Optional.of(parcel), output, messages), messages);
    }

    /** Runs with this process's stdin, hands stdout on as it comes, and returns the status. */
    public int serve(Transport transport, Output output, Reporter messages) throws IOException {
        return supervise(transport, new Capture(Optional.empty(), output, messages), messages)
                .status();
    }

    private Ending supervise(Transport transport, StandardStreams streams, Reporter warnings) throws IOException {
        String id = newId();
        try {
            Draft draft = draft(id);
            var supervisor = new Supervisor(context, transport, reporter);
            if (!draft.policy().hasWritableShare()) {
                return supervisor.run(id, plan(draft), streams);
            }
            Fingerprints before = Fingerprints.of(draft.policy());
            try {
                return supervisor.run(id, plan(draft), streams);
            } finally {
                before.warnOfChanges(warnings);
                warnOfNewUses(before, warnings);
            }
        } finally {
            for (Extension extension : request.extensions()) {
                extension.close();
            }
            SessionFolder.of(context.vault().plans(), id).delete();
        }
    }

    /** From inside a session. The launcher carries the plan out once this process has ended. */
    public void handToLauncher() throws IOException {
        Host host = context.host();
        Path temporaryFolder = Path.of(host.variable("SV_NESTED_PLAN")).getParent();
        var plan = new Plan();
        draft(
                        host.variable("SV_SESSION_ID"),
                        context.policy(false),
                        temporaryFolder == null ? Path.of("/tmp") : temporaryFolder)
                .addTo(plan);
        Files.write(Path.of(host.variable("SV_NESTED_PLAN")), plan.bytes());
    }

    private void warnOfNewUses(Fingerprints before, Reporter warnings) {
        try {
            before.warnOfNewUses(Protection.of(context.vault().shares(), context.host()), warnings);
        } catch (Failure | IOException e) {
            // The session's own status stands.
            warnings.notice("warning: cannot tell what your git now uses in the shares: " + e.getMessage());
        }
    }

    private Plan plan(Draft draft) throws IOException {
        Policy policy = draft.policy();
        var plan = new Plan();
        context.platform().confine(plan, policy, context.vault(), context.copy(), draft.temporaryFolder());
        plan.add("inside", "");
        plan.add(LiveSessions.NETWORK, PolicyText.of(policy.network()));
        if (policy.limits().processes() > 0) {
            plan.add("max-processes", policy.limits().processes());
        }
        context.platform().addChecks(plan, policy);
        draft.addTo(plan);
        return plan;
    }

    private Draft draft(String id) throws IOException {
        Policy policy = context.policy(request.confined());
        return draft(id, policy, context.platform().temporaryFolder(context.vault(), policy, id));
    }

    private Draft draft(String id, Policy policy, Path temporaryFolder) throws IOException {
        var draft = new Draft(context, id, policy, temporaryFolder, request.command());
        var environment = new Environment(draft, reporter);
        environment.fill(id, request.verbosity(), request.start().path());
        request.start().addTo(draft, request.onTerminal(), reporter);
        for (Extension extension : request.extensions()) {
            extension.prepare(draft);
        }
        environment.finish();
        return draft;
    }

    public static String newId() throws IOException {
        var bytes = ByteBuffer.wrap(Randomness.bytes(16));
        long version4 = (bytes.getLong() & ~0xf000L) | 0x4000L;
        return new UUID(version4, (bytes.getLong() >>> 2) | Long.MIN_VALUE).toString();
    }
}
