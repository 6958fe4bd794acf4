import type { CoreTimeline } from "../../main/resources/dev/stagecast/charts/page/timeline.js";

declare global {
  interface HTMLElementTagNameMap {
    "core-timeline": CoreTimeline;
  }
}
