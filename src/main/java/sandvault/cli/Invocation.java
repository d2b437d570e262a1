package sandvault.cli;

import java.util.function.Supplier;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** One call of {@code sv}: what was typed, where, and who listens. */
record Invocation(CommandLine line, VaultContext context, Console console) {
    boolean isConfined() {
        return !line.has(Option.NO_SANDBOX);
    }

    /** Prints a result in the form that was asked for. */
    void report(Supplier<String> text, Supplier<Object> json) {
        console.print(line.has(Option.JSON) ? Json.document(json.get()) : Text.printable(text.get()));
    }

    boolean isInsideSession() {
        return context.host().isInsideSession();
    }

    /** A source, for the reader. A session learns nothing of the user's file, and the lines of its copy differ. */
    String shown(String source) {
        return isInsideSession() && source.startsWith("/") ? "the settings" : source;
    }
}
