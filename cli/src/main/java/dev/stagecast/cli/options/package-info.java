/** The options that several commands share, as picocli mixins, and the exit statuses. */
package dev.stagecast.cli.options;
