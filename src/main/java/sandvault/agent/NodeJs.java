package sandvault.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.config.Agent;
import sandvault.config.Version;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/** The sandbox's Node.js, or where that is too old one from nodejs.org that only agents use. */
record NodeJs(VaultContext context, Reporter reporter) {
    private static final String RELEASE_LINE = "latest-v24.x";
    private static final Duration LIMIT = Duration.ofMinutes(2);

    /** The words that run a program: itself, or a fit Node.js and its script. */
    List<String> command(Agent agent, Path program) throws IOException {
        if (agent.install().npm().isEmpty() || !isScript(program) || fits(agent, "node")) {
            return List.of(program.toString());
        }
        return List.of(own(agent).resolve("node").toString(), program.toString());
    }

    boolean canInstall(Agent agent) throws IOException {
        Path wrappers = context.copy().guest("bin");
        return fits(agent, "node") && tools().findAll("npm").stream().anyMatch(npm -> !npm.startsWith(wrappers));
    }

    Tools forInstalling(Agent agent) throws IOException {
        return canInstall(agent) ? tools() : tools().withFirstOnPath(own(agent));
    }

    /** Every path at which {@link #command} looks for a Node.js. */
    List<Path> places() {
        var places = new ArrayList<>(tools().places("node"));
        places.add(context.vault().ownData().resolve("node/bin/node"));
        return places;
    }

    /** The folder of programs of our own copy, which is fetched if need be. */
    private Path own(Agent agent) throws IOException {
        Path folder = Files.createDirectories(context.vault().ownData()).resolve("node");
        String node = folder.resolve("bin/node").toString();
        String needed = agent.title() + " needs Node.js "
                + agent.install().node().map(oldest -> oldest + " or later ").orElse("")
                + "with npm, which the sandbox lacks";
        Lock.holding(folder.resolveSibling("node.lock"), () -> reporter.notice("waiting for Node.js"), () -> {
            try {
                if (!fits(agent, node)) {
                    reporter.notice(needed + ". Downloading it for agents alone.");
                    fetch(folder);
                    if (!fits(agent, node)) {
                        throw new Failure("the download does not run here, or is too old");
                    }
                }
            } catch (Failure failure) {
                throw new Failure(
                        needed + ", and " + failure.text()
                                + "\nInstall a recent Node.js outside your home, as in /usr/local or /opt, and put it first on your"
                                + " PATH. Or name a mirror of nodejs.org/dist in NODEJS_ORG_MIRROR, under [env] in the settings.");
            }
        });
        return folder.resolve("bin");
    }

    private void fetch(Path folder) throws IOException {
        String mirror = context.host().variable("NODEJS_ORG_MIRROR").replaceAll("/$", "");
        String releases = (mirror.isEmpty() ? "https://nodejs.org/dist" : mirror) + "/" + RELEASE_LINE + "/";
        Path draft = folder.resolveSibling("node.new");
        Disk.deleteTree(draft);
        Files.createDirectory(draft);
        try {
            tools().download(releases + "SHASUMS256.txt", draft.resolve("sums"));
            String system = context.platform().system().nodeName()
                    + (System.getProperty("os.arch").equals("aarch64") ? "-arm64" : "-x64");
            Matcher release = Pattern.compile("(\\p{XDigit}{64}) +(node-v[\\d.]+-" + system + ")\\.tar\\.gz")
                    .matcher(Files.readString(draft.resolve("sums"), ISO_8859_1));
            if (!release.find()) {
                throw new Failure(Tools.shown(releases) + " lists none for " + system);
            }
            Path archive = draft.resolve("archive");
            if (!tools().download(releases + release.group(2) + ".tar.gz", archive)
                    .equals(release.group(1))) {
                throw new Failure("the download from " + Tools.shown(releases) + " does not match its checksum");
            }
            tools().check("unpacking it", List.of("tar", "-xzf", archive.toString(), "-C", draft.toString()), LIMIT);
            if (Files.exists(folder)) {
                Files.move(folder, draft.resolve("old"));
            }
            Files.move(draft.resolve(release.group(2)), folder);
        } finally {
            Disk.deleteTree(draft);
        }
    }

    private boolean fits(Agent agent, String node) throws IOException {
        if (node.startsWith("/")
                ? !Tools.isProgram(Path.of(node))
                : tools().findAll(node).isEmpty()) {
            return false;
        }
        Version oldest = agent.install().node().orElse(new Version("0"));
        Programs.Result result = tools().run(List.of(node, "--version"), LIMIT);
        return result.succeeded()
                && Version.in(result.output())
                        .filter(found -> !found.isBefore(oldest))
                        .isPresent();
    }

    /** A script that names its own Node.js, as Homebrew's do, is left to that one. */
    static boolean isScript(Path program) throws IOException {
        return Tools.start(program).matches("(?s)#! ?/usr/bin/env (-S )?node\\b.*");
    }

    private Tools tools() {
        return new Tools(context.host());
    }
}
