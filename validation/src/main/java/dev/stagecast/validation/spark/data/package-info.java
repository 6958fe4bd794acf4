/** Generates the rows and files of the tables that a scenario describes. */
package dev.stagecast.validation.spark.data;
