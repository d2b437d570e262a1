package sandvault.ios;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import sandvault.os.Disk;

/** Takes screenshots, and keeps those that are asked for by path in a folder that the session can read and not change. */
record Screenshots(Device device, Path folder) {
    private static final int MAX_KEPT = 200;

    record Taken(Tool.Result result, Optional<Path> file) {}

    /** Takes one screenshot at a time, because iosef names its files by the second. */
    synchronized Taken take(boolean inPixels) throws IOException {
        Tool tool = device.tool();
        Path file = tool.folder().resolve(UUID.randomUUID() + ".png");
        if (inPixels) {
            Tool.Result result = tool.simctl("io", device.id(), "screenshot", file.toString());
            return new Taken(result, Optional.of(file).filter(_ -> result.succeeded() && Files.exists(file)));
        }
        Tool.Result result = tool.iosef(new Action.Iosef("view", List.of()).limit(), device.id(), "view", List.of());
        Path named = tool.folder()
                .resolve(result.out().lines().findFirst().orElse("").strip());
        return new Taken(
                result,
                result.succeeded() && Files.isRegularFile(named)
                        ? Optional.of(Files.move(named, file))
                        : Optional.empty());
    }

    synchronized Path show(byte[] image, String kind, String ending) throws IOException {
        List<Path> kept = Disk.list(folder);
        if (kept.size() >= MAX_KEPT) {
            Files.delete(Collections.min(
                    kept, Comparator.comparingLong(file -> file.toFile().lastModified())));
        }
        Path file = folder.resolve(kind + "-" + HexFormat.of().toHexDigits(System.nanoTime()) + ending);
        Disk.replace(file, image, 0644, _ -> {});
        return file;
    }
}
