/** The simulated driver: runs actions in their order, and submits each stage when it is ready. */
package dev.stagecast.simulator.driver;
