package dev.fairing.bench.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Compares three counts for each path of one server: the clients', the resource's own and the log's. wrk abandons up to
 * one request a connection when a run ends, so its count only bounds the resource's. The log's must match exactly.
 */
final class Ledger {
    private final Map<String, Account> accounts = new TreeMap<>();

    private static final class Account {
        long replies;
        long mayBeAbandoned;
        long badStatuses;
        long socketErrors;
        long resourceCount;
        long uncounted;
        long cacheHits;
    }

    record Audit(long requests, long logLines, long errors, List<String> problems) {}

    void loaded(String path, WrkResult result, int connections) {
        Account account = account(path);
        account.replies += result.requests() - result.badStatuses();
        account.mayBeAbandoned += connections;
        account.badStatuses += result.badStatuses();
        account.socketErrors += result.socketErrors();
    }

    void answered(String path, long id) {
        Account account = account(path);
        account.replies++;
        account.resourceCount = id;
    }

    /** Notes how many requests in all the reply cache has answered in the resource's place. */
    void cacheHits(String path, long hits) {
        account(path).cacheHits = hits;
    }

    /** Notes a request that is logged but moves no counter, such as one that validation refuses. */
    void uncounted(String path) {
        account(path).uncounted++;
    }

    boolean hasLoaded(String path) {
        return account(path).mayBeAbandoned > 0;
    }

    Audit audit(Server.Log log, Map<String, Long> linesByPath) {
        linesByPath.keySet().forEach(this::account);
        List<String> problems = new ArrayList<>();
        long requests = 0;
        long logLines = 0;
        long errors = 0;
        for (Map.Entry<String, Account> entry : accounts.entrySet()) {
            String path = entry.getKey();
            Account account = entry.getValue();
            if (account.badStatuses + account.socketErrors > 0) {
                problems.add("%s: %s replies of 400 or more, and %s socket errors or timeouts"
                        .formatted(path, account.badStatuses, account.socketErrors));
            }
            long most = account.replies + account.mayBeAbandoned;
            long served = account.resourceCount + account.cacheHits;
            if (served < account.replies || served > most) {
                problems.add("%s: the resource ran %s times, but the clients account for %s to %s"
                        .formatted(path, served, account.replies, most));
            }
            long expected = served + account.uncounted;
            long lines = linesByPath.getOrDefault(path, 0L);
            // A log with no lines at all is off, and the comparison would not be the one described.
            boolean off = log == Server.Log.MAY_DROP && lines == 0 && expected > 0;
            if (off || (log == Server.Log.LOSSLESS && lines != expected)) {
                problems.add("%s: %s log lines for %s requests".formatted(path, lines, expected));
            }
            requests += expected;
            logLines += lines;
            errors += account.badStatuses + account.socketErrors;
        }
        return new Audit(requests, logLines, errors, problems);
    }

    private Account account(String path) {
        return accounts.computeIfAbsent(path, unused -> new Account());
    }
}
