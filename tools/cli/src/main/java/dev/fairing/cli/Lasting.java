package dev.fairing.cli;

/** A command that Ctrl-C only asks to finish, through the future that it was made with. Any other is ended at once. */
interface Lasting {}
