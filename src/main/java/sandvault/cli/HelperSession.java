package sandvault.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.Launchers;
import sandvault.config.Agent;
import sandvault.home.UserSetup;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.Request;
import sandvault.session.Session;
import sandvault.session.StartFolder;
import sandvault.session.SudoTransport;
import sandvault.session.VaultContext;

/** Has {@link Helper} do one task in a confined session. The sandbox wrote what comes back. */
record HelperSession(Invocation invocation) {
    /** With the user's set-up, so that the helper finds the programs that a launch would. */
    String ask(List<String> task) throws IOException {
        return ask(task, Optional.empty());
    }

    /** With the hosts of an agent too. */
    String ask(List<String> task, Optional<Agent> agent) throws IOException {
        var launchers = new Launchers(Optional.empty(), invocation.line().has(Option.NATIVE_INSTALL), false);
        var extensions = new ArrayList<Extension>(List.of(Draft::makeSharesReadOnly, new UserSetup(), launchers));
        NetworkOptions.access(invocation, agent, List.of(), new Traffic()).ifPresent(extensions::add);
        return run(task, extensions, List.of(), true);
    }

    String deliver(List<String> task, List<Parcel.Entry> parcel) throws IOException {
        return run(task, List.of(Draft::makeSharesReadOnly), parcel, true);
    }

    /** Under the policy that the user's options give, even with -x. */
    String tryOut(List<String> task) throws IOException {
        return run(task, List.of(), List.of(), invocation.isConfined());
    }

    private String run(List<String> task, List<Extension> extensions, List<Parcel.Entry> parcel, boolean confined)
            throws IOException {
        VaultContext context = invocation.context();
        var command = new ArrayList<>(List.of(context.copy().guest("helper").toString()));
        command.addAll(task);
        var start = new StartFolder(context.vault().workspace(), false);
        var request = new Request(start, command, confined, invocation.line().verbosity(), false, extensions);
        Programs.Result result = new Session(context, request, invocation.console())
                .capture(new SudoTransport(context), parcel, invocation.console());
        if (!result.succeeded()) {
            throw result.status() == 1
                    ? Failure.alreadyReported()
                    : new Failure("the work inside the sandbox ended with status " + result.status());
        }
        return result.output();
    }
}
