package sandvault.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** What the supervisor in the pane tells the command that started it. Any number of notices come before one of the other two. */
record StartReply(Kind kind, String text) {
    enum Kind {
        NOTICE,
        STARTED,
        FAILED
    }

    void write(DataOutputStream output) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        output.writeUTF(kind.name());
        output.writeInt(bytes.length);
        output.write(bytes);
        output.flush();
    }

    static StartReply read(DataInputStream input) throws IOException {
        Kind kind = Kind.valueOf(input.readUTF());
        return new StartReply(kind, new String(input.readNBytes(input.readInt()), UTF_8));
    }
}
