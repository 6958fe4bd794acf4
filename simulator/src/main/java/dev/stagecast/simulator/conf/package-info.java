/** Spark's settings: their keys, how their values parse, and their defaults in each version. */
package dev.stagecast.simulator.conf;
