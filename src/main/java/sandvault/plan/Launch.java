package sandvault.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/**
 * All that is decided about one session before it starts.
 *
 * @param command empty for a shell that reads its commands
 * @param services in the order in which they start
 * @param notices what the user is told before the session starts
 */
public record Launch(
        SessionPlaces places,
        Policy policy,
        Environment environment,
        List<SessionStep> steps,
        List<String> command,
        List<ServiceSpec> services,
        List<String> notices) {
    public static Launch of(SessionPlaces places, Policy policy, List<String> command) {
        return new Launch(places, policy, Environment.EMPTY, List.of(), List.copyOf(command), List.of(), List.of());
    }

    public Launch with(Policy other) {
        return new Launch(places, other, environment, steps, command, services, notices);
    }

    public Launch with(Environment other) {
        return new Launch(places, policy, other, steps, command, services, notices);
    }

    public Launch with(SessionStep step) {
        return new Launch(places, policy, environment, plus(steps, step), command, services, notices);
    }

    public Launch with(ServiceSpec service) {
        return new Launch(places, policy, environment, steps, command, plus(services, service), notices);
    }

    public Launch with(Rule rule) {
        return with(policy.with(List.of(rule)));
    }

    public Launch withCommand(List<String> other) {
        return new Launch(places, policy, environment, steps, List.copyOf(other), services, notices);
    }

    public Launch withNotice(String notice) {
        return new Launch(places, policy, environment, steps, command, services, plus(notices, notice));
    }

    public Launch withVariable(String name, Object value) {
        return with(environment.with(name, value));
    }

    /** Sets an environment variable that a nested session gets too. */
    public Launch withKeptVariable(String name, Object value) {
        return with(environment.keeping(name, value));
    }

    /** Has the session write a file, and names that file in an environment variable. */
    public Launch withFile(String variable, Path file, String content) {
        return with(new SessionStep.WriteFile(file, content)).withVariable(variable, file);
    }

    /** Where the loopback is the host's, lets a restricted session use a service of its own there. */
    public Launch withOwnPort(int number) {
        var port = new Network.Port(number, Network.Use.OWN, Source.BUILT_IN.label());
        return with(policy.with(policy.network().with(List.of(), List.of(port))));
    }

    /** All that {@code guest/session.sh} needs in order to start the program. */
    public List<SessionStep> stepsToStart() {
        return plus(plus(steps, new SessionStep.SetVariables(environment)), new SessionStep.Run(command));
    }

    private static <T> List<T> plus(List<T> items, T last) {
        var all = new ArrayList<>(items);
        all.add(last);
        return List.copyOf(all);
    }
}
