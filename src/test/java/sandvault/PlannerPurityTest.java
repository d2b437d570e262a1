package sandvault;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sandvault.launch.Facts;
import sandvault.launch.Planner;

/** Follows every call from the planner, into each implementation of an interface too. */
class PlannerPurityTest {
    private static final Pattern INPUT_OR_OUTPUT = Pattern.compile(
            "java\\.(nio\\.file\\.Files\\.|nio\\.file\\.Path\\.toRealPath|io\\.(File|RandomAccessFile)|nio\\.channels|net\\.\\w*Socket"
                    + "|lang\\.(Process|Thread|System\\.(getenv|currentTimeMillis))).*");

    @Test
    void nothingThatThePlannerCallsDoesInputOrOutput() {
        Set<String> called = calledFrom(ArchitectureTest.PRODUCT.get(Planner.class), "plan");

        assertThat(called)
                .anyMatch(name -> name.contains("NetworkFeature.addTo"))
                .noneMatch(INPUT_OR_OUTPUT.asMatchPredicate());
    }

    @Test
    void thatCheckSeesTheReadingWhichGatheringTheFactsDoes() {
        assertThat(calledFrom(ArchitectureTest.PRODUCT.get(Facts.class), "gather"))
                .anyMatch(INPUT_OR_OUTPUT.asMatchPredicate());
    }

    private static Set<String> calledFrom(JavaClass type, String method) {
        var next = new ArrayDeque<>(named(type, method));
        var seen = new HashSet<JavaCodeUnit>();
        var called = new TreeSet<String>();
        while (!next.isEmpty()) {
            JavaCodeUnit unit = next.remove();
            if (seen.add(unit)) {
                called.add(unit.getFullName());
                for (JavaAccess<?> access : unit.getAccessesFromSelf()) {
                    called.add(access.getTarget().getFullName());
                    if (access instanceof JavaCodeUnitAccess<?> call
                            && access.getTargetOwner().getPackageName().startsWith("sandvault.")) {
                        named(access.getTargetOwner(), access.getName()).stream()
                                .filter(target -> target.getRawParameterTypes()
                                        .equals(call.getTarget().getRawParameterTypes()))
                                .forEach(next::add);
                    }
                }
            }
        }
        return called;
    }

    /** All overloads, in the type and in its subtypes. */
    private static List<JavaCodeUnit> named(JavaClass type, String name) {
        return Stream.concat(Stream.of(type), type.getAllSubclasses().stream())
                .flatMap(owner -> owner.getCodeUnits().stream())
                .filter(unit -> unit.getName().equals(name))
                .toList();
    }
}
