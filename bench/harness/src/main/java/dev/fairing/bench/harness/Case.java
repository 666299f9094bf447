package dev.fairing.bench.harness;

import java.util.List;

/** One kind of work, and the servers that take turns at it. */
record Case(String name, String title, Work work, List<Server> servers) {
    static Case of(String name, String title, Work work, Server... servers) {
        return new Case(name, title, work, List.of(servers));
    }

    /** Keeps the named cases and servers. No names means all. */
    static List<Case> select(List<Case> all, List<String> cases, List<String> servers) {
        requireKnown("--cases", cases, all.stream().map(Case::name).toList());
        requireKnown("--servers", servers, serverNames(all));
        List<Case> chosen = all.stream()
                .filter(each -> cases.isEmpty() || cases.contains(each.name))
                .map(each -> servers.isEmpty() ? each : each.only(servers))
                .filter(each -> !each.servers.isEmpty())
                .toList();
        if (chosen.isEmpty()) {
            throw new BenchFailure("None of the servers " + servers + " is in the cases " + cases + ". See --help.");
        }
        return chosen;
    }

    static List<String> serverNames(List<Case> cases) {
        return cases.stream()
                .flatMap(each -> each.servers.stream())
                .map(Server::name)
                .distinct()
                .toList();
    }

    private Case only(List<String> names) {
        return new Case(
                name,
                title,
                work,
                servers.stream().filter(server -> names.contains(server.name())).toList());
    }

    private static void requireKnown(String option, List<String> given, List<String> known) {
        for (String name : given) {
            if (!known.contains(name)) {
                throw new BenchFailure(
                        option + " has no '" + name + "'. Choose from " + String.join(", ", known) + ".");
            }
        }
    }
}
