package sandvault.cli;

import java.util.ArrayList;
import java.util.List;
import sandvault.os.Failure;

/** Splits SANDVAULT_ARGS as a shell would, with no expansion of any kind. */
final class ShellSplitter {
    private ShellSplitter() {}

    static List<String> split(String text) {
        var words = new ArrayList<String>();
        var word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' && quote != '\'') {
                if (++i == text.length()) {
                    throw new Failure("SANDVAULT_ARGS ends in a backslash. Remove or double it.");
                }
                if (quote == '"' && "\"\\$`".indexOf(text.charAt(i)) < 0) {
                    word.append(c);
                }
                word.append(text.charAt(i));
            } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (quote != 0 || " \t\r\n".indexOf(c) < 0) {
                word.append(c);
            } else {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
                continue;
            }
            inWord = true;
        }
        if (quote != 0) {
            throw new Failure("SANDVAULT_ARGS has a " + quote + " that is never closed.");
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }
}
