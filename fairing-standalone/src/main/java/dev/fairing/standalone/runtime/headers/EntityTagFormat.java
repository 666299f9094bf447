package dev.fairing.standalone.runtime.headers;

import jakarta.ws.rs.core.EntityTag;

/** Entity tags. The value is a quoted string, as in RFC 2616, since the API lets it hold quotes and spaces. */
final class EntityTagFormat {
    private EntityTagFormat() {}

    static EntityTag parse(String text) {
        HeaderReader reader = new HeaderReader("entity tag", text);
        boolean weak = reader.take('W');
        if (weak) {
            reader.expect('/');
        }
        String value = reader.quoted();
        reader.expectEnd();
        return new EntityTag(value, weak);
    }

    static String print(EntityTag tag) {
        return (tag.isWeak() ? "W/" : "") + Syntax.quoted("entity tag", tag.getValue());
    }
}
