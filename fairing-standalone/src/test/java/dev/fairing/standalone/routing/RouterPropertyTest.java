package dev.fairing.standalone.routing;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The router against a literal reading of Jakarta REST 3.7.2, which tries every regular expression in turn. */
class RouterPropertyTest {
    private static final String[] TEMPLATE_SEGMENTS = {
        "a", "b", "ab", "1", "{x}", "{y}", "{n:[0-9]+}", "{r:.+}", "a{s}", "{p}.{q}", "{g:(a|b)(b)?}"
    };
    private static final String[] PATH_SEGMENTS = {"a", "b", "ab", "1", "12", "a.b", "a.b.1", "abb", "", "z"};

    record Method(
            PathTemplate classPath,
            PathTemplate methodPath,
            @Nullable String httpMethod) implements Routable {
        @Override
        public List<MediaType> consumes() {
            return List.of();
        }

        @Override
        public List<MediaType> produces() {
            return List.of();
        }
    }

    @Test
    void itFindsTheOwnerAndTheValuesThatTheSpecificationFinds() {
        Random random = new Random(1);
        int matched = 0;
        for (int round = 0; round < 400; round++) {
            List<Method> methods = new ArrayList<>();
            for (int i = random.nextInt(5); i >= 0; i--) {
                PathTemplate classPath = PathTemplate.parse(join(random, TEMPLATE_SEGMENTS, 2));
                for (int j = random.nextInt(5); j >= 0; j--) {
                    methods.add(new Method(
                            classPath,
                            PathTemplate.parse(join(random, TEMPLATE_SEGMENTS, 2)),
                            random.nextInt(5) == 0 ? null : "GET"));
                }
            }
            Router<Method> router = new Router<>(methods, (a, b) -> {});
            for (int i = 0; i < 60; i++) {
                String path = "/" + join(random, PATH_SEGMENTS, 5);
                String expected = bySpecification(methods, path);
                assertThat(byRouter(router, path)).as("%s in %s", path, methods).isEqualTo(expected);
                matched += expected.equals("none") ? 0 : 1;
            }
        }
        assertThat(matched).isGreaterThan(5000);
    }

    private static String byRouter(Router<Method> router, String path) {
        PathMatch match = new PathMatch(path);
        Router.Target<Method> target = router.match(match);
        if (target == null) {
            return "none";
        }
        Method found =
                target instanceof MethodTable<Method> table ? table.any() : ((Router.Locator<Method>) target).locator();
        int variables =
                found.classPath.names().size() + found.methodPath.names().size();
        return describe(
                found, IntStream.range(0, variables).mapToObj(match::value).toList(), path.substring(match.position()));
    }

    private static String bySpecification(List<Method> methods, String path) {
        Function<Method, List<Method>> siblings = m -> methods.stream()
                .filter(o -> o.classPath.regex().equals(m.classPath.regex()))
                .toList();
        Predicate<Method> leaf =
                m -> siblings.apply(m).stream().allMatch(o -> o.httpMethod != null && o.methodPath.isEmpty());
        Method owner = best(methods, Method::classPath, leaf, path);
        if (owner == null) {
            return "none";
        }
        List<String> values = new ArrayList<>();
        String rest = consume(owner.classPath, path, values);
        Method found = best(siblings.apply(owner), Method::methodPath, m -> m.httpMethod != null, rest);
        return found == null ? "none" : describe(found, values, consume(found.methodPath, rest, values));
    }

    private static @Nullable Method best(
            List<Method> methods, Function<Method, PathTemplate> template, Predicate<Method> whole, String path) {
        Function<Method, String> text = m -> template.apply(m).toString();
        return methods.stream()
                .filter(m -> {
                    String rest = consume(template.apply(m), path, new ArrayList<>());
                    return rest != null && (!whole.test(m) || rest.length() <= 1);
                })
                .min(Comparator.<Method>comparingInt(
                                m -> -text.apply(m).replaceAll("\\{[^}]*}", "").length())
                        .thenComparingLong(m ->
                                -text.apply(m).chars().filter(c -> c == '{').count())
                        .thenComparingLong(m ->
                                -text.apply(m).chars().filter(c -> c == ':').count())
                        .thenComparing(m -> !whole.test(m))
                        .thenComparing(m -> template.apply(m).regex()))
                .orElse(null);
    }

    private static @Nullable String consume(PathTemplate template, String path, List<String> values) {
        int[] count = {0};
        String regex = Pattern.compile("\\{\\w+(?::([^}]+))?}|\\.")
                .matcher(template.toString())
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group().equals(".")
                                ? "\\."
                                : "(?<v" + count[0]++ + ">" + Objects.requireNonNullElse(part.group(1), "[^/]+?")
                                        + ")"));
        Matcher matcher = Pattern.compile(regex + "(?<rest>/.*)?").matcher(path);
        if (!matcher.matches()) {
            return null;
        }
        IntStream.range(0, count[0]).forEach(i -> values.add(matcher.group("v" + i)));
        return Objects.requireNonNullElse(matcher.group("rest"), "");
    }

    private static String describe(Method method, List<String> values, String rest) {
        return method.classPath.regex() + " " + method.methodPath.regex() + " " + method.httpMethod + " " + values + " "
                + rest;
    }

    private static String join(Random random, String[] segments, int most) {
        return random.ints(random.nextInt(most + 1), 0, segments.length)
                .mapToObj(i -> segments[i])
                .collect(Collectors.joining("/"));
    }

    @Test
    void anyTextIsATemplateOrIsRefusedWithAReason() {
        Random random = new Random(2);
        String alphabet = "{}{}:/a1 (%\\[.*é";
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(10), 0, alphabet.length())
                    .mapToObj(c -> "" + alphabet.charAt(c))
                    .collect(Collectors.joining());
            try {
                PathTemplate.parse(text).consume(new PathMatch("/a/1"), false);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).isNotBlank();
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 19_000);
    }
}
