package sandvault.os;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** An error that is reported to the user in one message: what failed, on what, and what to do. */
public final class Failure extends RuntimeException {
    public Failure(String message) {
        super(message, null, false, false);
    }

    /** Returns a failure with no message, for a child process that has printed its own. */
    public static Failure alreadyReported() {
        return new Failure("");
    }

    public static Failure of(IOException cause) {
        // The messages of these exceptions hold nothing but a path.
        return new Failure(
                switch (cause) {
                    case NoSuchFileException missing -> missing.getFile() + " does not exist";
                    case AccessDeniedException denied -> "permission denied for " + denied.getFile();
                    case CharacterCodingException _ -> "a file is not UTF-8";
                    case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
                    case DirectoryNotEmptyException full -> "the folder " + full.getFile() + " is not empty";
                    case NotDirectoryException file -> file.getFile() + " is not a folder";
                    default -> String.valueOf(cause.getMessage());
                });
    }

    /** The message of a failure or an {@link IOException}, as a sentence. */
    public static String textOf(Exception cause) {
        return cause instanceof IOException e ? of(e).text() + "." : String.valueOf(cause.getMessage());
    }

    public String text() {
        return String.valueOf(getMessage());
    }
}
