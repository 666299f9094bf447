package dev.fairing.netty.accesslog;

import static dev.fairing.netty.accesslog.Lines.format;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class EscapingTest {
    private static final String BARE = "((?:[!#-\\[\\]-~]|\\\\[\"\\\\]|\\\\x[0-9a-f]{2})+)";
    private static final String SPACED = BARE.replace("[!#", "[ !#");
    private static final Pattern LINE =
            Pattern.compile(BARE + " \"" + BARE + " " + BARE + " HTTP/1.1\" \"" + SPACED + "\" " + BARE + " 200");

    @Test
    void aByteFromTheWireIsOneEscapeAndAUserNameIsUtf8() {
        FakeExchange exchange = new FakeExchange("/é");
        exchange.user = "é 日";
        exchange.requestHeaders.put("A", "a \"b\"\\\r\n");
        assertThat(format("%U %u \"%u\" \"%i{A}\"", exchange))
                .isEqualTo("/\\xe9 \\xc3\\xa9\\x20\\xe6\\x97\\xa5 \"\\xc3\\xa9 \\xe6\\x97\\xa5\""
                        + " \"a \\\"b\\\"\\\\\\x0d\\x0a\"");
    }

    @Test
    void halfASurrogatePairOrAWideCharInAHeaderStaysPrintable() {
        FakeExchange exchange = new FakeExchange("/");
        exchange.user = "a" + (char) 0xd800;
        exchange.responseHeaders.put("A", String.valueOf((char) 0x10a));
        assertThat(format("%u %responseHeader{A}", exchange)).isEqualTo("a\\xed\\xa0\\x80 \\xc4\\x8a");
    }

    @Test
    void everyFieldCanBeReadBackWhateverItHolds() {
        Random random = new Random(3);
        for (int round = 0; round < 5_000; round++) {
            FakeExchange exchange = new FakeExchange(text(random, 0x100));
            exchange.method = text(random, 0x100);
            exchange.user = text(random, random.nextBoolean() ? 0x1000 : Character.MAX_CODE_POINT + 1);
            String header = text(random, 0x100);
            exchange.requestHeaders.put("A", header);

            String line = format("%u \"%r\" \"%i{A}\" %i{A} %s", exchange);

            Matcher fields = LINE.matcher(line);
            assertThat(fields.matches()).as("%s", line).isTrue();
            assertThat(unescape(fields.group(1))).isEqualTo(exchange.user.getBytes(UTF_8));
            assertThat(unescape(fields.group(2))).isEqualTo(exchange.method.getBytes(ISO_8859_1));
            assertThat(unescape(fields.group(3))).isEqualTo(exchange.target.getBytes(ISO_8859_1));
            assertThat(unescape(fields.group(4))).isEqualTo(header.getBytes(ISO_8859_1));
            assertThat(unescape(fields.group(5))).isEqualTo(header.getBytes(ISO_8859_1));
        }
    }

    private static String text(Random random, int bound) {
        String awkward = "\"\\ \r\n\tx0a";
        StringBuilder text = new StringBuilder();
        for (int left = 1 + random.nextInt(12); left > 0; left--) {
            int c = random.nextBoolean() ? awkward.charAt(random.nextInt(awkward.length())) : random.nextInt(bound);
            text.appendCodePoint(Character.getType(c) == Character.SURROGATE ? 's' : c);
        }
        return text.toString();
    }

    private static byte[] unescape(String field) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = 0;
        while (at < field.length()) {
            if (field.startsWith("\\x", at)) {
                bytes.write(Integer.parseInt(field, at + 2, at + 4, 16));
                at += 4;
            } else {
                at += field.charAt(at) == '\\' ? 2 : 1;
                bytes.write(field.charAt(at - 1));
            }
        }
        return bytes.toByteArray();
    }
}
