/** What both hosts need to find a route quickly: a tree of path segments, and media types that are parsed once. */
package dev.fairing.core.routing;
