package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever a session offers, on random histories. A commit is the string of the steps that lead to it from the root. */
class DeliveryPlanTest {
    private static final List<String> BRANCHES = Stream.of(
                    "main", "one", "one/below", "sandvault", "sandvault/main", "HEAD")
            .map(name -> Refs.BRANCHES + name)
            .toList();

    /** A step x is a commit that changes what the session may not. */
    private record History() implements DeliveryPlan.Commits {
        @Override
        public boolean contains(String later, String earlier) {
            return !earlier.isEmpty() && later.startsWith(earlier);
        }

        @Override
        public List<String> risksOfNew(String tip) {
            return tip.contains("x") ? List.of("hook") : List.of();
        }

        @Override
        public List<String> risksBetween(String from, String to) {
            return risksOfNew(to);
        }

        @Override
        public boolean isReachable(String commit, Collection<String> tips) {
            return tips.stream().anyMatch(tip -> contains(tip, commit));
        }
    }

    private final Random random = new Random(1);

    @Test
    void nothingIsLostNoRefMovesBackAndNoRiskReachesABranchOfTheUsers() throws IOException {
        var causes = EnumSet.noneOf(DeliveryPlan.Cause.class);
        for (int i = 0; i < 20_000; i++) {
            Refs users = users();
            Offer offer = offer(users);
            var history = new History();

            DeliveryPlan plan = DeliveryPlan.of(offer, users, random.nextInt(10) == 0, history);

            var after = new HashMap<>(users.tips());
            Stream.concat(plan.moves().stream(), plan.waiting().stream().map(DeliveryPlan.Waiting::move))
                    .forEach(move -> assertThat(Objects.toString(after.put(move.ref(), move.to()), ""))
                            .isEqualTo(move.from()));
            plan.waiting().forEach(waiting -> causes.add(waiting.cause()));
            var kept = new ArrayList<>(after.values());
            kept.add(plan.head().commit());
            assertThat(Stream.concat(users.allTips().stream(), offer.tips().stream()))
                    .as("%s%n%s%n%s", users, offer, plan)
                    .allMatch(tip -> history.isReachable(tip, kept));
            assertThat(plan.moves())
                    .allMatch(move -> move.to().startsWith(move.from())
                            && !move.to().contains("x")
                            && !users.inOtherWorktrees().contains(move.ref()));
            assertThat(plan.head().commit()).doesNotContain("x");
            assertThat(plan.head().isDetached()
                            || plan.head().commit().equals(after.get(plan.head().branch())))
                    .isTrue();
            assertThat(after.keySet())
                    .noneMatch(ref -> after.keySet().stream().anyMatch(other -> other.startsWith(ref + "/")));
        }
        assertThat(causes).containsExactly(DeliveryPlan.Cause.values());
    }

    private Refs users() {
        var tips = new TreeMap<>(Map.of(BRANCHES.getFirst(), commit("ab")));
        for (String branch : List.of(BRANCHES.get(1), BRANCHES.get(3 + random.nextInt(2)))) {
            if (random.nextBoolean()) {
                tips.put(branch, commit("ab"));
            }
        }
        Head head = random.nextInt(5) == 0
                ? new Head("", commit("ab"))
                : new Head(tips.firstKey(), tips.firstEntry().getValue());
        return new Refs(
                tips,
                Map.of(),
                random.nextInt(4) == 0 && tips.containsKey(BRANCHES.get(1)) ? Set.of(BRANCHES.get(1)) : Set.of(),
                head);
    }

    private Offer offer(Refs users) {
        List<Offer.Branch> branches = BRANCHES.stream()
                .filter(_ -> random.nextBoolean())
                .map(ref ->
                        new Offer.Branch(ref, commit("aabbx"), random.nextInt(4) == 0 ? commit("ab") : users.tip(ref)))
                .toList();
        var loose = new Offer.Loose(random.nextBoolean() ? Offer.Loose.STASH : Offer.Loose.DETACHED, commit("aabbx"));
        Head head = branches.isEmpty()
                ? new Head("", loose.tip())
                : new Head(branches.getLast().ref(), branches.getLast().tip());
        return new Offer(branches, List.of(loose), Optional.of(new Offer.HeadMove(head, users.head())));
    }

    private String commit(String steps) {
        return "r"
                + random.ints(random.nextInt(4), 0, steps.length())
                        .mapToObj(step -> steps.substring(step, step + 1))
                        .collect(Collectors.joining());
    }
}
