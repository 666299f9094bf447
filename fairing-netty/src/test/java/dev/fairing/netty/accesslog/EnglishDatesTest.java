package dev.fairing.netty.accesslog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class EnglishDatesTest {
    @Test
    void everyDayOfAYearReadsAsTheJdksEnglishDoes() {
        for (int day = 0; day < 366; day++) {
            var time = Instant.parse("2028-01-01T03:04:05Z")
                    .plus(Duration.ofDays(day))
                    .atZone(ZoneOffset.UTC);
            assertThat(EnglishDates.HTTP.format(time))
                    .isEqualTo(DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
                            .format(time));
            assertThat(EnglishDates.COMMON_LOG.format(time))
                    .isEqualTo(DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US)
                            .format(time));
        }
    }
}
