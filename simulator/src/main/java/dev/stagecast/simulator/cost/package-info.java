/** The cost model: how a task's rows, bytes, blocks and memory become time. */
package dev.stagecast.simulator.cost;
