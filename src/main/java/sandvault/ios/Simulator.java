package sandvault.ios;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.plan.Launch;
import sandvault.platform.HostPackages;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.session.Service;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Gives a session a simulator, and deletes it afterwards. */
public final class Simulator implements Service {
    public static final String WARNING =
            "an app that the agent installs in the simulator runs as you, outside the sandbox, and can read your files";
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(10);

    private final VaultContext context;
    private final boolean window;
    private final boolean mayInstall;
    private final Reporter reporter;
    private @Nullable Device device;
    private @Nullable Bridge bridge;

    public Simulator(VaultContext context, boolean window, boolean mayInstall, Reporter reporter) {
        this.context = context;
        this.window = window;
        this.mayInstall = mayInstall;
        this.reporter = reporter;
    }

    public static Path consentFile(Host host) {
        return host.stateFolder().resolve("ios-consent");
    }

    @Override
    public Launch start(Launch launch) throws IOException {
        device = new Device(context, launch.places().id(), reporter);
        Tool tool = device.tool();
        if (!tool.run(Tool.SIMCTL_LIMIT, List.of("xcrun", "--find", "simctl")).succeeded()) {
            throw new Failure(
                    "--ios needs all of Xcode. Install it, and select it with `sudo xcode-select -s /Applications/Xcode.app`.");
        }
        ensureIosef(tool);
        device.start();
        // Xcode 27 has no Simulator.app.
        if (window
                && !tool.run(Tool.SIMCTL_LIMIT, List.of("open", "-a", "Simulator"))
                        .succeeded()
                && !tool.run(Tool.SIMCTL_LIMIT, List.of("open", "-b", "com.apple.dt.Devices"))
                        .succeeded()) {
            reporter.notice("cannot open the simulator's window, so it runs without one");
        }
        var screenshots = new Screenshots(device, launch.places().directory().resolve("screenshots"));
        Disk.chmod(Files.createDirectories(screenshots.folder()), 0755);
        bridge = new Bridge(
                device,
                screenshots,
                launch.policy(),
                context.host().variable("SV_IOS_BRIDGE_DEBUG").isEmpty() ? (_, _) -> {} : reporter);
        return launch.with(launch.environment()
                        .with("SV_IOS_SIMULATOR_ENDPOINT", bridge.endpoint())
                        .bypassingProxyForLoopback())
                .with(new Rule(screenshots.folder(), Access.READ, "the simulator's screenshots"))
                .withOwnPort(bridge.port());
    }

    @Override
    public void close() throws IOException {
        if (bridge != null) {
            bridge.close();
        }
        if (device != null) {

            device.close();
        }
    }

    private void ensureIosef(Tool tool) throws IOException {
        if (tool.find("iosef").isPresent()) {
            return;
        }
        if (!mayInstall) {
            throw new Failure("iosef is not installed, and --no-build forbids a change.");
        }
        Optional<HostPackages> packages =
                tool.context().platform().system().hostPackages().filter(HostPackages::isAvailable);
        if (tool.find("uv").isEmpty() && packages.isPresent()) {
            packages.get().install("uv", tool.context().userPrograms(), reporter);
        }
        reporter.notice("installing iosef with uv");
        Tool.Result result = tool.run(INSTALL_LIMIT, List.of("uv", "tool", "install", "iosef"));
        if (!result.succeeded()) {
            reporter.notice("cannot install iosef, so taps and the tree may fail: " + result.complaint());
        }
    }
}
