package dev.fairing.standalone.runtime.headers;

/** Reads a header value from left to right, never going back. Each step first skips spaces and tabs. */
final class HeaderReader {
    private final String what;
    private final String text;
    private int position;

    /** Errors call the text a {@code what}. */
    HeaderReader(String what, String text) {
        this.what = what;
        this.text = text;
    }

    boolean atEnd() {
        skipSpace();
        return position == text.length();
    }

    boolean at(char c) {
        return !atEnd() && text.charAt(position) == c;
    }

    /** Consumes the character if it comes next. */
    boolean take(char c) {
        boolean found = at(c);
        if (found) {
            position++;
        }
        return found;
    }

    void expect(char c) {
        if (!take(c)) {
            throw expected("'" + c + "'");
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw expected("the end");
        }
    }

    /** Moves past a separator and any empty members after it, and says whether a member follows. */
    boolean nextMember(char separator) {
        if (!atEnd()) {
            expect(separator);
        }
        return skipEmptyMembers(separator);
    }

    /** Says whether a member follows. */
    boolean skipEmptyMembers(char separator) {
        while (at(separator)) {
            position++;
        }
        return !atEnd();
    }

    String token() {
        skipSpace();
        int start = position;
        while (position < text.length() && Syntax.isTokenChar(text.charAt(position))) {
            position++;
        }
        if (position == start) {
            throw expected("a token");
        }
        return text.substring(start, position);
    }

    String tokenOrQuoted() {
        return at('"') ? quoted() : token();
    }

    String quoted() {
        expect('"');
        StringBuilder value = new StringBuilder();
        while (position < text.length() && text.charAt(position) != '"') {
            if (text.charAt(position) == '\\' && position + 1 < text.length()) {
                position++;
            }
            value.append(nextVisible());
        }
        expect('"');
        return value.toString();
    }

    /** The text up to the first of the stops or the end, without the space around it. */
    String until(String stops) {
        int start = position;
        while (position < text.length() && stops.indexOf(text.charAt(position)) < 0) {
            nextVisible();
        }
        return text.substring(start, position).trim();
    }

    IllegalArgumentException expected(String wanted) {
        return Syntax.invalid(what, text, "expected " + wanted + " at index " + position);
    }

    private char nextVisible() {
        if (Syntax.isControl(text.charAt(position))) {
            throw expected("no control character");
        }
        return text.charAt(position++);
    }

    private void skipSpace() {
        while (position < text.length() && (text.charAt(position) == ' ' || text.charAt(position) == '\t')) {
            position++;
        }
    }
}
