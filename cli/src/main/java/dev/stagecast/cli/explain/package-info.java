/** The {@code explain} command: one forecast's actions, jobs, stages, tasks and cores. */
package dev.stagecast.cli.explain;
