/** The {@code learn} command: lessons in the terminal. */
package dev.stagecast.cli.learn;
