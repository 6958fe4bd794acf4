/** Compares stage and task counts with real Spark on seeded random scenarios. */
package dev.stagecast.validation.spark.random;
