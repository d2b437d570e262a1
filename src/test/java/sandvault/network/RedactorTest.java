package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RedactorTest {
    @Property(seed = "8", tries = 300)
    void aKeyIsHiddenHoweverTheReplyIsCut(@ForAll("pieces") List<String> pieces) {
        var redactor = new Redactor("aab");
        var shown = new StringBuilder();
        pieces.forEach(piece -> shown.append(redactor.next(piece, false)));

        assertThat(shown + redactor.next("", true))
                .isEqualTo(String.join("", pieces).replace("aab", "***"));
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.strings().withChars("abc").ofMaxLength(5).list().ofMaxSize(8);
    }

    @Example
    void aWholeEventDoesNotWait() {
        assertThat(new Redactor("sk-1").next("data: s\n\n", false)).isEqualTo("data: s\n\n");
    }

    @Example
    void aKeyInAHeadersNameIsHiddenToo() throws Refusal {
        var response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        response.headers().add("sk-1", "sk-1");

        assertThat(new Redactor("sk-1").redact(response).toString())
                .contains("****: ****")
                .doesNotContain("sk-1");
    }

    @Example
    void compressionIsRefusedInWhicheverHeaderItIsNamed() {
        for (List<String> words : List.of(
                List.of("Content-Encoding", "identity", "gzip"), List.of("Transfer-Encoding", "gzip, chunked"))) {
            var response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            response.headers().add(words.getFirst(), words.subList(1, words.size()));

            assertThatThrownBy(() -> new Redactor("sk-1").redact(response)).hasMessageContaining("compressed");
        }
    }
}
