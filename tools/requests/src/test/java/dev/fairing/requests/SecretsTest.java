package dev.fairing.requests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/a?user[password]=hush",
                "/a?user%5Bpassword%5D=hush",
                "/a;jsessionid=hush",
                "/a;jsessionid=hush/b?c=d",
                "/a?sig=hush&b=1",
                "/login?next=%2Fa%3Faccess_token%3Dhush",
                "/login?next=%252Fa%253Fb%253D1%2526token%253Dhush",
                "{\"privateKey\":\"hush\"}"
            })
    void aValueWithASecretNameIsNeverShown(String text) {
        assertThat(List.of(new Secrets().maskData(text), new Secrets(true).maskData(text)))
                .allSatisfy(shown -> assertThat(shown).doesNotContain("hush").contains("***"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /a?unheardOf=hush&n=${n}                               | /a?unheardOf=***&n=${n}
            /reset/9f8e7d6c5b4a39281706/confirm                    | /reset/***/confirm
            key MIIEvQIBADANBgkq/hkiG9w0BAQEF/AASCBKcwggSjAgE/AAoI | key ***
            eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0       | ***.***
            /v1/internationalisation/catalogue/items/12345678      | /v1/internationalisation/catalogue/items/12345678
            at 2026-12-30T07:00:00Z for 1767078000123              | at 2026-12-30T07:00:00Z for 1767078000123
            """)
    void whatCouldBeOneIsShownOnlyOnRequest(String text, String hidden) {
        assertThat(new Secrets().maskData(text)).isEqualTo(hidden);
        assertThat(new Secrets(true).maskData(text)).isEqualTo(text);
    }
}
