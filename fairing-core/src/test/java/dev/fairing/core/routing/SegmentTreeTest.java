package dev.fairing.core.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SegmentTreeTest {
    private static String[] segments(Random random, List<String> choices) {
        return random.ints(random.nextInt(4), 0, choices.size())
                .mapToObj(choices::get)
                .toArray(String[]::new);
    }

    private static boolean leads(String[] template, String[] path) {
        return template.length <= path.length
                && IntStream.range(0, template.length)
                        .allMatch(i -> template[i].equals(SegmentTree.ANY) || template[i].equals(path[i]));
    }

    @Test
    void itOffersJustTheTemplatesWhoseLeadingSegmentsFitInTheirOrder() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<String[]> templates = Stream.generate(() -> segments(random, List.of("a", "b", SegmentTree.ANY)))
                    .limit(12)
                    .toList();
            String[] segments = segments(random, List.of("a", "b", "c"));
            String path = Segments.withoutMatrixParameters(Stream.of(segments)
                    .map(segment -> "/" + segment + (random.nextBoolean() ? ";m=1" : ""))
                    .collect(Collectors.joining()));
            SegmentTree tree = new SegmentTree(templates);

            assertThat(Stream.iterate(
                                    tree.next(path, 0, -1),
                                    rank -> rank != SegmentTree.NONE,
                                    rank -> tree.next(path, 0, rank))
                            .toList())
                    .isEqualTo(IntStream.range(0, templates.size())
                            .filter(rank -> leads(templates.get(rank), segments))
                            .boxed()
                            .toList());
        }
    }
}
