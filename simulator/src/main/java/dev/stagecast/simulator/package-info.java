/** The simulator. Start at {@link dev.stagecast.simulator.Simulator}. */
package dev.stagecast.simulator;
