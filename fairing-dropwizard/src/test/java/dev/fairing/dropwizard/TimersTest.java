package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.ExponentiallyDecayingReservoir;
import com.codahale.metrics.LockFreeExponentiallyDecayingReservoir;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import com.codahale.metrics.annotation.Timed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The request timers are cheaper to update than stock Dropwizard's, and say the same. */
@Tag("thorough")
class TimersTest extends ServiceTest {
    @Path("/timed")
    public static class Sleeper {
        @GET
        @Timed(name = "sleep", absolute = true)
        public void sleep(@QueryParam("ms") int millis) throws InterruptedException {
            Thread.sleep(millis);
        }
    }

    @Test
    void aTimerHasExactDurationsAndARateThatGoesOnMoving() {
        RunningService service = start(
                Way.CONNECTOR,
                yamlWith("server", "metricPrefix: web"),
                environment -> environment.jersey().register(new Sleeper()));
        MetricRegistry metrics = service.environment().metrics();

        List.of(30, 3, 10).forEach(millis -> service.get("/timed?ms=" + millis));

        for (String name : List.of("sleep", "sleep.total", "web.requests", "web.get-requests")) {
            Timer timer = metrics.timer(name);
            await().until(() -> timer.getCount() == 3);
            assertThat(timer.getSnapshot().getValues()).as(name).hasSize(3);
            assertThat(timer.getSnapshot().getMin()).as(name).isGreaterThanOrEqualTo(TimeUnit.MILLISECONDS.toNanos(3));
            assertThat(timer.getSnapshot().getMax()).as(name).isGreaterThanOrEqualTo(TimeUnit.MILLISECONDS.toNanos(30));
            assertThat(timer)
                    .as(name)
                    .extracting("histogram.reservoir")
                    .isInstanceOf(LockFreeExponentiallyDecayingReservoir.class);
            // A rate first moves after five seconds.
            await().until(() -> timer.getOneMinuteRate() > 0);
        }
    }

    @Test
    void aTimerThatTheApplicationHasMadeIsLeftAlone() {
        Timer own = new Timer(new ExponentiallyDecayingReservoir(2, 0.5));
        RunningService service = start(
                Way.CONNECTOR,
                yamlWith("server", "metricPrefix: web"),
                environment -> environment.metrics().register("web.requests", own));

        IntStream.range(0, 5).forEach(i -> service.get("/text"));

        await().until(() -> own.getCount() == 5);
        assertThat(own.getSnapshot().size()).isEqualTo(2);
    }
}
