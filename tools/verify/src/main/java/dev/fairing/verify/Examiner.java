package dev.fairing.verify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.client.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Sends one request to both servers, as often as it takes to tell noise from a difference. Any thread may use it. */
final class Examiner {
    /** A value that is one of a few, chosen at random, can be the same several times in a row. */
    private static final int MAX_ASKS = 8;
    /** How often a candidate may fail before it counts as always failing. */
    private static final int MAX_CHANCES = 32;

    /** Long enough for a time in whole seconds to change. */
    private static final long PAUSE_MILLIS = 1_050;

    private static final int MAX_PAUSES = 20;
    private static final int MAX_REMEMBERED = 1_000;
    /** Larger replies are compared one at a time, since their trees take ten times their size. */
    private static final int LARGE = 256 << 10;

    private final Client baseline;
    private final Client candidate;
    private final Judge.Rules rules;
    private final Results results;
    private final Runnable awaitTurn;
    private final Set<String> noisyHeaders = ConcurrentHashMap.newKeySet();
    /** The differences that were still there after a pause, which need no other. */
    private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
    /** The places that changed during a pause. */
    private final Set<String> clocks = ConcurrentHashMap.newKeySet();

    private final Object largeReplies = new Object();

    /** @param awaitTurn is called before each request to the baseline, which gets at least as many as the candidate */
    Examiner(Client baseline, Client candidate, Judge.Rules rules, Results results, Runnable awaitTurn) {
        this.baseline = baseline;
        this.candidate = candidate;
        this.rules = rules;
        this.results = results;
        this.awaitTurn = awaitTurn;
    }

    /** @param seed for the values that are drawn, which are the same for both servers */
    void examine(Entry entry, long seed) {
        Request toBaseline = baseline.requestOf(entry, new SplittableRandom(seed));
        Request toCandidate = candidate.requestOf(entry, new SplittableRandom(seed));
        rules.secrets().addFrom(toBaseline.headers());
        rules.secrets().addFrom(toCandidate.headers());
        Supplier<String> curl = () -> Curl.of(toCandidate, candidate.url(), candidate.trust(), rules.secrets());
        List<Reply> replies = new ArrayList<>();
        Runnable askBaseline = () -> {
            awaitTurn.run();
            replies.add(ReplyComparison.asCompared(toBaseline, baseline.send(toBaseline, entry.writes())));
        };
        askBaseline.run();
        Reply first = replies.get(0);
        Reply other = ReplyComparison.asCompared(toCandidate, candidate.send(toCandidate, entry.writes()));
        if (isBroken(first) && isBroken(other)) {
            results.addUnchecked(entry, "was whole from neither server", first, other, curl);
            return;
        }
        String fault = entry.check().stated() && !isBroken(first)
                ? entry.check().fault(first.status(), first.body()::bytes)
                : null;
        if (fault != null) {
            results.addUnchecked(entry, "of the baseline was not what the mix expects: " + fault, first, other, curl);
        }
        Judge judge = entry.writes()
                ? compare(replies, other)
                : judgeRead(entry, replies, other, askBaseline, () -> {
                    awaitTurn.run();
                    return ReplyComparison.asCompared(toCandidate, candidate.send(toCandidate, false));
                });
        List<Finding> findings = judge.findings().stream()
                .map(finding -> withKnownNoise(entry, finding))
                .toList();
        findings.stream()
                .filter(finding -> finding.isHeader()
                        && finding.what().equals(Judge.NOISE)
                        && noisyHeaders.size() < MAX_REMEMBERED)
                .forEach(finding -> noisyHeaders.add(finding.place()));
        results.add(entry, toBaseline, bestOf(replies).status(), findings, judge.overflowed(), curl);
    }

    private static boolean isBroken(Reply reply) {
        return reply.failure() != null && !reply.failure().equals(Reply.ENDLESS);
    }

    /** The reply that is least of an error. */
    private static Reply bestOf(List<Reply> replies) {
        return Collections.min(replies, Comparator.comparingInt(Examiner::severity));
    }

    private static int severity(Reply reply) {
        return isBroken(reply) ? 6 : Math.max(3, reply.status() / 100);
    }

    /** A baseline that sometimes fails excuses a candidate that sometimes fails, but not one that always does. */
    private Judge judgeRead(
            Entry entry, List<Reply> replies, Reply first, Runnable askBaseline, Supplier<Reply> askCandidate) {
        askBaseline.run();
        while (replies.size() < MAX_ASKS
                && replies.stream().allMatch(reply -> reply.status() >= 500)
                && first.status() >= 500) {
            askBaseline.run();
        }
        Judge judge = learnNoise(entry, replies, first, askBaseline);
        Reply best = bestOf(replies);
        boolean excused = replies.stream()
                .anyMatch(reply -> ReplyComparison.outcome(reply).equals(ReplyComparison.outcome(first)));
        if (!excused || severity(first) <= severity(best)) {
            return judge;
        }
        for (int asks = 1; asks < MAX_CHANCES && first.failure() == null; asks++) {
            Reply again = askCandidate.get();
            if (severity(again) <= severity(best)) {
                return learnNoise(entry, replies, again, askBaseline);
            }
        }
        return compare(List.of(best), first);
    }

    /** The candidate's reply is between the baseline's first two, so a clock that ticks in between shows in those. */
    private Judge learnNoise(Entry entry, List<Reply> replies, Reply other, Runnable askBaseline) {
        Judge judge = compare(replies, other);
        // A request that ends only with its timeout is too slow to repeat, and a very large reply takes too much
        // memory.
        Reply first = replies.get(0);
        int asks = first.failure() != null || first.body().length() > 16L * LARGE ? 2 : MAX_ASKS;
        while (replies.size() < asks && !differingValues(entry, judge).isEmpty()) {
            askBaseline.run();
            judge = compare(replies, other);
        }
        Set<String> before = differingValues(entry, judge);
        if (confirmed.size() < MAX_PAUSES && !confirmed.containsAll(before)) {
            new CompletableFuture<Void>()
                    .completeOnTimeout(null, PAUSE_MILLIS, MILLISECONDS)
                    .join();
            askBaseline.run();
            judge = compare(replies, other);
            Set<String> after = differingValues(entry, judge);
            confirmed.addAll(after);
            before.removeAll(after);
            clocks.addAll(before);
        }
        return judge;
    }

    private Set<String> differingValues(Entry entry, Judge judge) {
        return judge.findings().stream()
                .filter(finding -> !withKnownNoise(entry, finding).ignored())
                .map(finding -> keyOf(entry, finding))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static String keyOf(Entry entry, Finding finding) {
        return entry.name() + " " + finding.generalPlace() + " " + finding.what();
    }

    private Finding withKnownNoise(Entry entry, Finding finding) {
        if (finding.ignored() || !finding.alike()) {
            return finding;
        }
        if (entry.writes() && noisyHeaders.contains(finding.place())) {
            return finding.ignoredAs("varies between the baseline's replies to reads");
        }
        // In a text or a whole body, a clock is only one word of many.
        boolean isClock = !finding.place().equals("body") && clocks.contains(keyOf(entry, finding));
        return isClock ? finding.ignoredAs("changes in the baseline's replies from one second to the next") : finding;
    }

    private Judge compare(List<Reply> replies, Reply other) {
        if (Math.max(replies.get(0).body().length(), other.body().length()) < LARGE) {
            return ReplyComparison.of(replies, other, rules);
        }
        synchronized (largeReplies) {
            return ReplyComparison.of(replies, other, rules);
        }
    }
}
