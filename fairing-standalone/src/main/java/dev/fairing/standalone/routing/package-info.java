/** Path templates, and the choice of a resource method by path, HTTP method and media types. */
package dev.fairing.standalone.routing;
