/**
 * Which lane a route or a request takes, and why. {@link dev.fairing.dropwizard.lanes.LaneRules} decides; the rest of
 * the package gathers the facts for it, and reports the result.
 */
package dev.fairing.dropwizard.lanes;
