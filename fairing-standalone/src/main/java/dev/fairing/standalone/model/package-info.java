/** What the annotations of a resource class say, and the problems that stop it from being served. */
package dev.fairing.standalone.model;
