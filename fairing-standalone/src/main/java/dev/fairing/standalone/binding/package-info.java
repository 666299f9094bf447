/** Supplies the arguments, fields and instances of resources. */
package dev.fairing.standalone.binding;
