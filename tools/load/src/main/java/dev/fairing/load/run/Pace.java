package dev.fairing.load.run;

/**
 * How hard and how long to load a server.
 *
 * @param rate requests a second, or 0 to send each as soon as a connection is free
 * @param timeoutSeconds how long a request may wait for a connection, and again for its reply
 */
public record Pace(
        double rate,
        double warmUpSeconds,
        double durationSeconds,
        double timeoutSeconds,
        int connections,
        int threads) {
    public static final double MAX_RATE = 10_000_000;

    public boolean closedLoop() {
        return rate == 0;
    }

    public Pace at(double otherRate, double otherWarmUpSeconds) {
        return new Pace(otherRate, otherWarmUpSeconds, durationSeconds, timeoutSeconds, connections, threads);
    }
}
