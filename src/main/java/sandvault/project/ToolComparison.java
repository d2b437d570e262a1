package sandvault.project;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.home.UserSetup;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Finding;
import sandvault.session.InternalSession;
import sandvault.session.VaultContext;
import sandvault.toolchain.SearchPath;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/**
 * Compares the usual tools on the user's PATH with those that a session finds. Both sides ask in the root folder, since in the
 * project a version manager would run what a session has chosen.
 */
record ToolComparison(VaultContext context, Reporter reporter) {
    static final List<String> TOOLS =
            List.of("node", "npm", "pnpm", "yarn", "bun", "python", "python3", "uv", "cargo", "go", "java");

    /** Corepack would download these in order to tell their version. */
    private static final Set<String> NOT_ASKED = Set.of("npm", "pnpm", "yarn");

    private static final Duration LIMIT = Duration.ofSeconds(20);
    private static final int MAX_SHOWN = 160;

    /** A program's real path, and the first line that it prints when asked for its version. Either may be empty. */
    private record Tool(String path, String answer) {
        Tool {
            answer = answer.strip().lines().findFirst().orElse("");
        }

        @Override
        public String toString() {
            return answer.isEmpty() ? path : Text.abridged(answer, MAX_SHOWN) + " (" + path + ")";
        }
    }

    List<Finding> findings() throws IOException {
        SearchPath path = SearchPath.of(context.host());
        List<String> names =
                TOOLS.stream().filter(name -> path.find(name).isPresent()).toList();
        List<String> words =
                names.stream().flatMap(name -> Stream.of(name, question(name))).toList();
        String[] answers = InternalSession.of(context, "describe-tools", words)
                .with(List.of(new UserSetup(context.vault(), "")), List.of())
                .capture(List.of(), reporter)
                .output()
                .split("\0", -1);
        if (answers.length != words.size() + 1) {
            return List.of(Finding.warning(
                    "tools",
                    "a session did not say which it has",
                    "Try `" + context.vault().command("shell") + "`."));
        }
        var findings = new ArrayList<Finding>();
        var same = new ArrayList<String>();
        for (int i = 0; i < names.size(); i++) {
            Tool outside = onHost(path.find(names.get(i)).orElseThrow(), question(names.get(i)));
            var inside = new Tool(answers[2 * i], answers[2 * i + 1]);
            if (outside.answer().isEmpty()
                    ? outside.path().equals(inside.path())
                    : outside.answer().equals(inside.answer())) {
                same.add(names.get(i));
            } else {
                findings.add(Finding.warning(
                        names.get(i),
                        "the host has " + outside + ", and a session has "
                                + (inside.path().isEmpty() ? "none" : inside),
                        remedy(inside)));
            }
        }
        if (!same.isEmpty()) {
            findings.addFirst(Finding.ok("tools", "the same inside and outside: " + String.join(", ", same)));
        }
        return findings;
    }

    private static String question(String name) {
        return NOT_ASKED.contains(name) ? "" : name.equals("go") ? "version" : "--version";
    }

    /** A program that a session could have written is not run. */
    private Tool onHost(Path program, String question) throws IOException {
        Optional<TrustedPath> trusted = context.trust().check(program);
        Optional<Programs.Result> result = trusted.isEmpty() || question.isEmpty()
                ? Optional.empty()
                : Programs.runWithin(context.userPrograms().builder(trusted.get(), List.of(question)), LIMIT);
        return new Tool(
                Disk.real(program).toString(),
                result.filter(Programs.Result::succeeded)
                        .map(Programs.Result::output)
                        .orElse(""));
    }

    private String remedy(Tool inside) {
        Vault vault = context.vault();
        return inside.path().startsWith(vault.home() + "/")
                ? "The sandbox's own copy comes first. Remove it in `" + vault.command("shell") + "`."
                : "`" + vault.command("init") + "` shares the toolchains that it knows, and `"
                        + vault.command("share --read-only DIR") + "` any other.";
    }
}
