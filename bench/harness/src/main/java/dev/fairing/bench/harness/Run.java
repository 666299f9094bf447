package dev.fairing.bench.harness;

/** What the cases of one mode share. */
record Run(Options options, Mode mode, Machine machine, Launcher launcher, Wrk wrk, Profiler profiler, Report report) {}
