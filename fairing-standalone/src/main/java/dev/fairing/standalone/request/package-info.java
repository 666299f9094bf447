/** A request as filters and resources see it. */
package dev.fairing.standalone.request;
