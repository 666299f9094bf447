/** The API of precomputed views: {@link dev.fairing.views.Views}, its resources and the publisher. The packages below are internal. */
package dev.fairing.views;
