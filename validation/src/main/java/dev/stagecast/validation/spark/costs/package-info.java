/** Measures the built-in costs on real Spark. */
package dev.stagecast.validation.spark.costs;
