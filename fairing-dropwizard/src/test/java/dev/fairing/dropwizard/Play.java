package dev.fairing.dropwizard;

import dev.fairing.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * One request for the {@link LifeCycleTest}: what the application does, where it does that, and how the client behaves.
 *
 * @param bodyLength that of the request
 * @param pieces in how many writes the client sends the body
 */
record Play(Stage stage, List<Step> steps, int bodyLength, boolean chunked, int pieces, Client client) {
    /** Where the steps run. On the connector, each is another way through Fairing. */
    enum Stage {
        SHORT_CUT("/play", true),
        BEHIND_FILTER("/play/filtered", true),
        BRIDGED("/play/filtered;bridged", true),
        ON_JERSEY("/play/jersey", true),
        IN_FILTER("/play/inline", false),
        IN_SERVLET("/servlet", false);

        final String path;
        final boolean isResource;

        Stage(String path, boolean isResource) {
            this.path = path;
            this.isResource = isResource;
        }
    }

    enum Step {
        READ_SOME,
        READ_ALL,
        /** Waits until the test lets it go on. */
        WORK,
        /** The later steps run on another thread. */
        GO_ASYNC,
        OVERSIZED_HEAD,
        WRITE_SMALL,
        WRITE_LARGE,
        FLUSH,
        /** Ends the reply, with what has been written. */
        REPLY,
        FAIL
    }

    enum Client {
        WAITS,
        /** Sends a second request right behind the first. */
        PIPELINES,
        HALF_CLOSES,
        /** Reads nothing until the application is at work. */
        STALLS,
        /** Vanishes while the application is at work. */
        RESETS
    }

    /**
     * A play whose outcome on stock Dropwizard does not depend on timing. So it has exactly one {@link Step#WORK}, a large
     * body is read whole, and nothing is read once another thread may have completed the request.
     */
    static Play draw(Random random) {
        Stage stage = any(random, List.of(Stage.values()));
        List<Step> steps = new ArrayList<>();
        // Jersey never completes a suspended request whose head Jetty has refused.
        if (!stage.isResource && random.nextInt(4) == 0) {
            steps.add(Step.OVERSIZED_HEAD);
        }
        for (int count = random.nextInt(3); count > 0; count--) {
            steps.add(any(random, List.of(Step.WRITE_SMALL, Step.WRITE_LARGE, Step.FLUSH, Step.READ_SOME)));
        }
        steps.add(random.nextInt(5) == 0 ? Step.FAIL : Step.REPLY);
        boolean fails = steps.contains(Step.FAIL) || steps.contains(Step.OVERSIZED_HEAD);
        boolean async = random.nextInt(3) == 0;
        boolean readsAll = random.nextBoolean();
        if (readsAll) {
            steps.add(fails || async ? 0 : random.nextInt(steps.size() + 1), Step.READ_ALL);
        }
        steps.add(random.nextInt(steps.size() + (async ? 0 : 1)), Step.WORK);
        if (async) {
            steps.add(random.nextInt(steps.size()), Step.GO_ASYNC);
        }
        int length = any(random, readsAll ? List.of(0, 10, 70_000, 300_000) : List.of(0, 10));
        Client client = any(random, List.of(Client.values()));
        return new Play(
                stage,
                List.copyOf(steps),
                length,
                length > 0 && random.nextBoolean(),
                readsAll ? 1 + random.nextInt(3) : 1,
                (fails && client == Client.PIPELINES) || (stage == Stage.ON_JERSEY && client == Client.RESETS)
                        ? Client.WAITS
                        : client);
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Play with(Client other) {
        return new Play(stage, steps, bodyLength, chunked, pieces, other);
    }

    /** What the client sends, write by write. */
    List<String> writes(int number) {
        String target = stage.path + "?" + number;
        String bytes = "b".repeat(bodyLength);
        String body = chunked ? Integer.toHexString(bodyLength) + "\r\n" + bytes + "\r\n0\r\n\r\n" : bytes;
        List<String> writes = new ArrayList<>();
        for (int i = 0; i < pieces; i++) {
            writes.add(body.substring(i * body.length() / pieces, (i + 1) * body.length() / pieces));
        }
        String framing = chunked ? "Transfer-Encoding: chunked" : "Content-Length: " + bodyLength;
        writes.set(0, RawClient.request("POST " + target, null, framing, "Content-Type: text/plain") + writes.get(0));
        if (client == Client.PIPELINES) {
            writes.add(RawClient.request("GET /play/next", null));
        }
        return writes;
    }
}
