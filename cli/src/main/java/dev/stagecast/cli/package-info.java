/** The command line's entry point: finds the command, runs it and turns errors into messages. */
package dev.stagecast.cli;
