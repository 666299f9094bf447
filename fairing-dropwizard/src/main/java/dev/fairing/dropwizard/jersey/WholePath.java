package dev.fairing.dropwizard.jersey;

import java.util.Objects;
import java.util.regex.MatchResult;

/** The match with which Jersey's record of a request starts: all of the path, without its matrix parameters. */
record WholePath(String group) implements MatchResult {
    @Override
    public int start() {
        return 0;
    }

    @Override
    public int start(int index) {
        return Objects.checkIndex(index, 1);
    }

    @Override
    public int end() {
        return group.length();
    }

    @Override
    public int end(int index) {
        return start(index) + end();
    }

    @Override
    public String group(int index) {
        return group.substring(start(index));
    }

    @Override
    public int groupCount() {
        return 0;
    }
}
