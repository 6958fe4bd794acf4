package dev.stagecast.simulator.rules;

/** One input of a join. */
public enum JoinSide {
  LEFT,
  RIGHT;

  public JoinSide other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  public String title() {
    return this == LEFT ? "left" : "right";
  }
}
