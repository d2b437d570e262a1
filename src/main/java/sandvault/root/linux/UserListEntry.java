package sandvault.root.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Disk;
import sandvault.platform.linux.UserList;
import sandvault.vault.AccountName;

/** The account's line in a {@link UserList}. Edits keep the file's owner, mode and other lines. */
record UserListEntry(UserList list, AccountName account) {

    void add() throws IOException {
        List<String> lines = lines();
        if (!lines.contains(account + list.suffix())) {
            lines.add(account + list.suffix());
            write(lines);
        }
    }

    void remove() throws IOException {
        List<String> lines = lines();
        if (lines.removeIf((account + list.suffix())::equals)) {
            write(lines);
        }
    }

    private List<String> lines() throws IOException {
        return new ArrayList<>(list.exists() ? Files.readAllLines(list.file(), ISO_8859_1) : List.of());
    }

    private void write(List<String> lines) throws IOException {
        byte[] content = (lines.isEmpty() ? "" : String.join("\n", lines) + "\n").getBytes(ISO_8859_1);
        boolean existed = list.exists();
        int gid = existed ? (int) Files.getAttribute(list.file(), "unix:gid") : 0;
        int uid = existed ? Disk.owner(list.file()) : 0;
        Disk.replace(
                list.file(),
                content,
                existed ? Disk.mode(list.file()) : 0644,
                candidate -> Disk.chown(candidate, uid, gid));
    }
}
