package sandvault.repository;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Turns what {@code git config --list -z} prints back into a configuration file. Pure functions. */
public final class ConfigText {
    private ConfigText() {}

    /** Each name with its value, in order. A name alone means true. */
    public static List<Map.Entry<String, String>> parse(String listing) {
        var settings = new ArrayList<Map.Entry<String, String>>();
        for (String item : listing.split("\0", -1)) {
            String[] nameAndValue = item.split("\n", 2);
            if (nameAndValue[0].contains(".")) {
                settings.add(Map.entry(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "true"));
            }
        }
        return settings;
    }

    public static String of(Collection<Map.Entry<String, String>> settings) {
        var text = new StringBuilder();
        String lastHeader = "";
        for (var setting : settings) {
            String key = setting.getKey();
            int first = key.indexOf('.');
            int last = key.lastIndexOf('.');
            String header = "[" + key.substring(0, first)
                    + (first == last ? "" : " " + quoted(key.substring(first + 1, last))) + "]\n";
            text.append(header.equals(lastHeader) ? "" : header)
                    .append("\t" + key.substring(last + 1) + " = " + quoted(setting.getValue()) + "\n");
            lastHeader = header;
        }
        return text.toString();
    }

    public static String quoted(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
