package dev.stagecast.simulator.conf;

/** The values of {@code spark.scheduler.mode}. */
public enum SchedulerMode {
  FIFO,
  FAIR
}
