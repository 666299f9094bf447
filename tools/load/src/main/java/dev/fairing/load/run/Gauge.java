package dev.fairing.load.run;

/** What is sampled during a run. A saved run knows each by its key. Shares run from 0 to 1. */
public enum Gauge {
    /** The share of the time in which the busiest of the generator's loops was on a CPU. */
    GENERATOR_BUSY("generatorBusy"),
    GENERATOR_CORES("generatorCores"),
    GENERATOR_JIT_CORES("generatorJitCores"),
    HOST_CPU("hostCpu"),
    HOST_CORE_LIMIT("hostCoreLimit"),
    HOST_STEAL("hostSteal"),
    /** A second, in the busier direction, on the interface that leads to the server. */
    HOST_NETWORK_BITS("hostNetworkBits"),
    HOST_LINK_BITS("hostLinkBits"),
    /** The share of the time in which the busiest disk had work. */
    HOST_DISK("hostDisk"),
    HOST_MEMORY("hostMemory"),
    SERVER_CORES("serverCores"),
    SERVER_KERNEL_CORES("serverKernelCores"),
    SERVER_CORE_LIMIT("serverCoreLimit"),
    /** The CPU quota of the server's container, in cores. */
    SERVER_QUOTA_CORES("serverQuotaCores"),
    /** The share of the quota's periods in which the server used it up, and was stopped. */
    SERVER_THROTTLED("serverThrottled"),
    SERVER_BUSIEST_THREAD("serverBusiestThread"),
    /** How many of the server's threads, on average, could have run but had no core. */
    SERVER_THREADS_WITHOUT_CORE("serverThreadsWithoutCore"),
    SERVER_GC_CORES("serverGcCores"),
    SERVER_GC_PAUSED("serverGcPaused"),
    SERVER_JIT_CORES("serverJitCores"),
    SERVER_RESIDENT_BYTES("serverResidentBytes"),
    SERVER_HEAP_BYTES("serverHeapBytes"),
    SERVER_HEAP_LIMIT_BYTES("serverHeapLimitBytes"),
    SERVER_P50_MILLIS("serverP50Millis"),
    SERVER_P99_MILLIS("serverP99Millis"),
    WORKERS_BUSY("workersBusy"),
    WORKERS_QUEUED("workersQueued"),
    WORKERS_LIMIT("workersLimit"),
    SERVER_HOST_CPU("serverHostCpu"),
    SERVER_HOST_NETWORK_BITS("serverHostNetworkBits"),
    SERVER_HOST_LINK_BITS("serverHostLinkBits"),
    SERVER_HOST_DISK("serverHostDisk"),
    SERVER_HOST_MEMORY("serverHostMemory");

    private final String key;

    Gauge(String key) {
        this.key = key;
    }

    public String key() {
        return key;
    }
}
