// Only what the charts use, so that the build leaves out the rest of the library.
export { axisX, barX, barY, dot, line, plot, ruleY, text } from "@observablehq/plot";
