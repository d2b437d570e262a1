package sandvault.cli;

import java.io.IOException;
import java.util.List;
import sandvault.container.ImageStore;
import sandvault.os.Failure;
import sandvault.os.Json;

/** {@code sv containers} and {@code sv containers remove}. */
record ContainersCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> words = invocation.line().operands();
        if (!words.isEmpty() && !words.equals(List.of("remove"))) {
            throw new Failure(
                    "use `sv containers`, or `sv containers remove`. `sv shell --containers` runs containers.");
        }
        var store = new ImageStore(invocation.context(), invocation.console());
        if (!store.mayExist()) {
            report(ImageStore.Usage.NONE, "This vault has had no containers. --containers gives a session some.");
            return 0;
        }
        invocation.setup().ensure();
        ImageStore.Usage usage = store.usage();
        if (words.isEmpty()) {
            report(usage, "The " + usage.withRemedy(invocation.context().vault()) + ".");
            return 0;
        }
        store.refuseIfInUse();
        if (!invocation.line().has(Option.YES)) {
            invocation.requireConsent(
                    "The " + usage + ". Delete them all, with the data in the volumes?", "nothing was removed");
        }
        store.remove();
        report(ImageStore.Usage.NONE, "The images and volumes are removed.");
        return 0;
    }

    private void report(ImageStore.Usage usage, String text) {
        invocation.report(
                () -> text + "\n", () -> Json.object("image_bytes", usage.images(), "volume_bytes", usage.volumes()));
    }
}
