// What repeats on every page. Each piece reads the data for itself: page settings that held data would
// differ from one certificate to the next, and Typst could then reuse no cell that it has laid out before.
#import "style.typ": *

// California asks for 14 points, at the top right, with nothing above it.
#let heading-line = context align(right + horizon, bold(size: 14pt, json("/data.json").heading))

#let band = context {
  let (heading, palette) = json("/data.json")
  let accent = rgb(palette.accent)
  place(top, if heading == none { rect(width: 100%, height: 7pt, fill: accent) } else {
    block(width: 100%, height: 36pt, inset: (x: 40pt, top: 8pt), stroke: (bottom: 2pt + accent), heading-line)
  })
}

#let watermark = context if json("/data.json").draft {
  let word = bold(size: 130pt, fill: muted.transparentize(87%), "DRAFT")
  place(center + horizon, rotate(-35deg, box(width: 700pt, word)))
}

// A page that is parted from the first must still say which sample it is about.
#let header = context if here().page() > 1 {
  let (runningHead, sample) = json("/data.json")
  bold(shortened(sample.name, 40))
  h(1fr)
  text(fill: muted, shortened(runningHead, 80))
}

#let footer(about: none) = context {
  let (id, sample, lab) = json("/data.json")
  set text(size: 6.5pt, fill: muted)
  bold(fill: dark, "Certificate " + id) + " · "
  if about == none { shortened(sample.name, 40) + " · " + shortened(lab.name, 40) } else { about }
  h(1fr)
  box("Page " + str(here().page()) + " of " + str(counter(page).final().first()))
}
