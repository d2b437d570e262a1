package sandvault.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sandvault.github.CloneTokenMask;

/**
 * Replaces an API key with asterisks in one reply, in case the server repeats it. Lengths are unchanged, and only text
 * that may be the start of the API key is held back.
 */
final class Redactor {
    private final List<String> secrets;
    private @Nullable CloneTokenMask cloneToken;
    private String waiting = "";

    /** The secrets are the spellings of one API key that the server has seen. */
    Redactor(String... secrets) {
        this.secrets = List.of(secrets);
    }

    /** For a reply of GitHub's API. */
    Redactor withCloneToken() {
        cloneToken = new CloneTokenMask();
        return this;
    }

    boolean hidesAnything() {
        return !secrets.isEmpty() || cloneToken != null;
    }

    HttpObject redact(HttpObject part) throws Refusal {
        if (!hidesAnything()) {
            return part;
        }
        if (part instanceof HttpResponse response) {
            refuseCompressed(response);
            HttpHeaders given = response.headers().copy();
            response.headers().clear();
            given.forEach(header -> response.headers().add(redacted(header.getKey()), redacted(header.getValue())));
            return response.setStatus(
                    HttpResponseStatus.valueOf(response.status().code()));
        }
        ByteBuf content = ((HttpContent) part).content();
        boolean last = part instanceof LastHttpContent;
        ByteBuf shown =
                Unpooled.wrappedBuffer(next(content.toString(ISO_8859_1), last).getBytes(ISO_8859_1));
        content.release();
        return last ? new DefaultLastHttpContent(shown) : new DefaultHttpContent(shown);
    }

    static void refuseCompressed(HttpResponse response) throws Refusal {
        if (!hasOnly(response, "Content-Encoding", "identity") || !hasOnly(response, "Transfer-Encoding", "chunked")) {
            throw new Refusal(502, "the upstream compressed its reply unasked, which could hide the API key in it");
        }
    }

    /** Returns the text that can be passed on once this piece has arrived. */
    String next(String piece, boolean last) {
        String text = redacted(waiting + (cloneToken == null ? piece : cloneToken.next(piece)));
        int held = 0;
        for (String secret : last ? List.<String>of() : secrets) {
            held = Math.max(held, lengthOfStartAtEnd(secret, text));
        }
        waiting = text.substring(text.length() - held);
        return text.substring(0, text.length() - held);
    }

    private static int lengthOfStartAtEnd(String secret, String text) {
        int length = Math.min(text.length(), secret.length() - 1);
        while (!text.regionMatches(text.length() - length, secret, 0, length)) {
            length--;
        }
        return length;
    }

    private static boolean hasOnly(HttpResponse response, String header, String value) {
        return response.headers().getAll(header).stream().allMatch(value::equalsIgnoreCase);
    }

    /** Redacts a complete text, which no later piece continues. */
    String redacted(String text) {
        String shown = text;
        for (String secret : secrets) {
            shown = shown.replace(secret, "*".repeat(secret.length()));
        }
        return shown;
    }
}
