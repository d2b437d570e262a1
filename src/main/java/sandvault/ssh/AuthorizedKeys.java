package sandvault.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.vault.Host;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/**
 * The public keys that may enter a vault: those in the user's {@code authorized_keys.d}, those in its subfolder of the
 * vault's name, and SandVault's own.
 */
public record AuthorizedKeys(Host host, Vault vault) {
    private static final int MAX_FILES = 1000;
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern KEY =
            Pattern.compile("(?:^|\\s)((?:ssh|ecdsa|sk)-[\\w.@-]+)\\s+(AAAA[A-Za-z0-9+/]{40,}={0,2})(?:\\s|$)");

    /** Returns whether the user has chosen any SSH key. Warns of a file that holds none, and fails at a private key. */
    public boolean check(Reporter reporter) throws IOException {
        for (Path folder : vaultFolders()) {
            if (isUnreadable(folder)) {
                reporter.notice(folder + " cannot be read, so its SSH keys are skipped");
            }
        }
        boolean any = false;
        for (Path file : files()) {
            Optional<String> text = read(file);
            if (text.filter(AuthorizedKeys::isPrivate).isPresent()) {
                throw new Failure(file + " is a private key. Take it out of there, and copy its .pub file in.");
            }
            if (text.orElse("").lines().anyMatch(AuthorizedKeys::forcesCommand)) {
                reporter.notice(
                        file + " limits an SSH key with command=, which cannot be kept here, so that key is skipped");
                any |= !keysIn(text.orElse("")).isEmpty();
            } else if (text.map(AuthorizedKeys::keysIn).orElse(List.of()).isEmpty()) {
                reporter.notice(
                        file
                                + " holds no public key in OpenSSH's format, or is not yours alone to change, so it is skipped");
            } else {
                any = true;
            }
        }
        return any;
    }

    /** Returns the SSH keys as the lines of an {@code authorized_keys} file. */
    public List<String> lines() throws IOException {
        var files = new ArrayList<>(files());
        files.add(Path.of(own() + ".pub"));
        var lines = new ArrayList<String>();
        for (Path file : files) {
            read(file)
                    .filter(text -> !isPrivate(text))
                    .map(AuthorizedKeys::keysIn)
                    .ifPresent(lines::addAll);
        }
        return lines;
    }

    Path own() {
        return host.home().resolve(".ssh/id_ed25519_sandvault");
    }

    /** Lists the subfolders, each of which is meant for the vault of its name. */
    public List<Path> subfolders() throws IOException {
        var subfolders = new ArrayList<Path>();
        for (Path common : commonFolders()) {
            Disk.list(common).stream()
                    .filter(entry -> !isHidden(entry) && Files.isDirectory(entry))
                    .forEach(subfolders::add);
        }
        return subfolders;
    }

    private List<Path> commonFolders() {
        return List.of(
                host.settingsFolder().resolve("authorized_keys.d"),
                host.home().resolve(".config/codeofhonor/sandvault/authorized_keys.d"));
    }

    private List<Path> vaultFolders() {
        return commonFolders().stream()
                .map(common -> common.resolve(vault.name().text()))
                .toList();
    }

    private static boolean isUnreadable(Path folder) {
        return Files.isDirectory(folder) && !Files.isReadable(folder);
    }

    private static boolean isHidden(Path entry) {
        return String.valueOf(entry.getFileName()).startsWith(".");
    }

    private List<Path> files() throws IOException {
        var files = new ArrayList<Path>();
        for (Path common : commonFolders()) {
            files.addAll(filesIn(common));
        }
        for (Path folder : vaultFolders()) {
            files.addAll(isUnreadable(folder) ? List.of() : filesIn(folder));
        }
        if (files.size() > MAX_FILES) {
            throw new Failure("authorized_keys.d holds more than 1,000 files. One file can hold many SSH keys.");
        }
        return files;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        var files = new ArrayList<Path>();
        for (Path file : Disk.list(folder)) {
            if (!isHidden(file) && !Files.isDirectory(file)) {
                files.add(file);
            }
        }
        return files;
    }

    private Optional<String> read(Path named) throws IOException {
        Path file = vault.trust().check(named).map(TrustedPath::real).orElse(null);
        if (file == null
                || !Files.isRegularFile(file)
                || !Files.isReadable(file)
                || Files.size(file) > MAX_BYTES
                || (Disk.mode(file) & 02) != 0) {
            return Optional.empty();
        }
        return Optional.of(new String(Files.readAllBytes(file), UTF_8).replace("\ufeff", ""));
    }

    private static boolean isPrivate(String text) {
        return text.contains("PRIVATE KEY") || text.contains("PuTTY-User-Key-File");
    }

    private static List<String> keysIn(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("#") && isKey(line) && !forcesCommand(line))
                .toList();
    }

    /**
     * Whether the line has a command= option. Our own forced command would override it, and give that SSH key a whole
     * shell.
     */
    private static boolean forcesCommand(String line) {
        Matcher key = KEY.matcher(line);
        return !line.strip().startsWith("#")
                && key.find()
                && line.substring(0, key.start()).toLowerCase(Locale.ROOT).contains("command=");
    }

    /**
     * Whether the line holds a valid SSH public key, whose data begins with its type again and is a whole number of
     * fields.
     */
    private static boolean isKey(String line) {
        Matcher key = KEY.matcher(line);
        if (!key.find() || key.group(2).length() % 4 != 0) {
            return false;
        }
        byte[] data = Base64.getDecoder().decode(key.group(2));
        long end = 0;
        while (end + Integer.BYTES <= data.length) {
            end += Integer.BYTES + Integer.toUnsignedLong(ByteBuffer.wrap(data).getInt((int) end));
        }
        return end == data.length && new String(data, ISO_8859_1).startsWith(key.group(1), Integer.BYTES);
    }
}
