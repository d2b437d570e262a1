package sandvault.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignalsTest {
    private static final String HARMLESS = "WINCH";

    @Test
    void aLaterHandlerStaysWhenAnEarlierOneIsClosed() {
        var told = new ArrayList<String>();
        try (var _ = Signals.handle(List.of(HARMLESS), _ -> told.add("outermost"))) {
            Signals earlier = Signals.handle(List.of(HARMLESS), _ -> told.add("earlier"));
            try (var _ = Signals.handle(List.of(HARMLESS), _ -> told.add("later"))) {
                earlier.close();
                Signals.deliver(HARMLESS);
            }
            Signals.deliver(HARMLESS);
        }

        assertThat(told).containsExactly("later", "outermost");
    }
}
