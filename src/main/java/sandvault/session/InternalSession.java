package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Signals;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;

/**
 * A session in which sv does work of its own, with one of the programs in the image's {@code guest} folder. It has no
 * record and no snapshot. The sandbox wrote whatever comes back.
 *
 * @param sharesAreReadOnly for work that can run what an agent left behind, as no one may see its warnings
 * @param ownPolicy takes the place of the policy that the context gives
 */
public record InternalSession(
        VaultContext context,
        SessionRequest request,
        boolean sharesAreReadOnly,
        Optional<Policy> ownPolicy,
        List<Feature> features,
        List<Service> services) {
    private static final int MAX_CAPTURED_BYTES = 1 << 20;

    public interface Output {
        void read(InputStream stream) throws IOException;
    }

    /** Confined, and with the shares read-only. */
    public static InternalSession of(VaultContext context, String program, List<String> arguments) {
        return new InternalSession(
                context, request(context, program, arguments, true), true, Optional.empty(), List.of(), List.of());
    }

    /** With nothing of the project but those private git directories, and the user's that they stand for. */
    public static InternalSession inPrivateGit(
            VaultContext context, List<Allowance.PrivateGit> places, String program, List<String> arguments)
            throws IOException {
        return new InternalSession(
                context,
                request(context, program, arguments, true),
                false,
                Optional.of(VaultPolicy.of(context).forPrivateGit(places)),
                List.of(),
                List.of());
    }

    /** With the rights to read, delete and take over what belongs to the account's subordinate ids. */
    public static InternalSession onContainerFiles(VaultContext context, List<String> arguments) throws IOException {
        return new InternalSession(
                context,
                request(context, "containers/files", arguments, true),
                false,
                Optional.of(VaultPolicy.of(context).forContainerFiles()),
                List.of(),
                List.of());
    }

    /** Under the policy that the user's own session would get, in order to try that policy out. */
    public static InternalSession probing(VaultContext context, List<String> helperArguments, boolean confined) {
        return new InternalSession(
                context,
                request(context, "helper", helperArguments, confined),
                false,
                Optional.empty(),
                List.of(),
                List.of());
    }

    /** Under the policy for containers, which that option or line of the settings asks for. */
    public InternalSession withContainers(String source) {
        var changed = new SessionRequest(request.start(), request.command(), true, Optional.of(source), 0, false);
        return new InternalSession(context, changed, sharesAreReadOnly, ownPolicy, features, services);
    }

    public InternalSession with(List<Feature> moreFeatures, List<Service> moreServices) {
        return new InternalSession(
                context,
                request,
                sharesAreReadOnly,
                ownPolicy,
                Stream.concat(features.stream(), moreFeatures.stream()).toList(),
                Stream.concat(services.stream(), moreServices.stream()).toList());
    }

    /** Runs with a parcel as its input, and returns the status with the first MiB of stdout. */
    public Programs.Result capture(List<Parcel.Entry> parcel, Reporter reporter) throws IOException {
        var output = new ByteArrayOutputStream();
        int status =
                run(Optional.of(parcel), stream -> output.writeBytes(stream.readNBytes(MAX_CAPTURED_BYTES)), reporter);
        return new Programs.Result(status, output.toString(UTF_8));
    }

    /** Runs with a parcel as its input, and hands stdout on as it comes. */
    public void receive(List<Parcel.Entry> parcel, Output output, Reporter reporter) throws IOException {
        var _ = run(Optional.of(parcel), output, reporter);
    }

    /** Runs with this process's stdin, hands stdout on as it comes, and returns the status. */
    public int serve(Output output, Reporter reporter) throws IOException {
        return run(Optional.empty(), output, reporter);
    }

    private static SessionRequest request(
            VaultContext context, String program, List<String> arguments, boolean confined) {
        var command = new ArrayList<>(List.of(context.copy().guest(program).toString()));
        command.addAll(arguments);
        return new SessionRequest(
                new StartFolder(context.vault().workspace(), false), command, confined, Optional.empty(), 0, false);
    }

    private int run(Optional<List<Parcel.Entry>> input, Output output, Reporter reporter) throws IOException {
        String id = SessionIds.create();
        SessionFacts facts = ownPolicy.isPresent()
                ? SessionFacts.under(ownPolicy.get(), List.of(), context, request, id)
                : SessionFacts.gather(context, request, id);
        Launch launch = new BaseLaunch(context, request, facts).plan();
        if (sharesAreReadOnly) {
            new RunningSessions(context).refuseToProtectLess(launch.policy());
            launch = launch.with(launch.policy().withSharesReadOnly());
        }
        for (Feature feature : features) {
            launch = feature.addTo(launch);
        }
        launch.notices().forEach(reporter::step);
        var signals = new CopyOnWriteArrayList<String>();
        try (var directory = new SupervisedDirectory(context, id, false)) {
            return new SessionRunner(
                            context,
                            directory,
                            new SudoTransport(context),
                            TimeLimit.none(),
                            new Capture(input, output, reporter),
                            reporter,
                            _ -> {},
                            signals::add)
                    .run(launch, services)
                    .status();
        } finally {
            // They were meant for the whole command, which might otherwise warn of this session's failure and go on.
            for (String name : signals) {
                Signals.deliver(name);
            }
        }
    }
}
