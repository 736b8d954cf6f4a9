// Colors, and the small pieces that every part of the certificate uses. Nothing here reads the data, so
// Typst keeps it compiled from one certificate to the next.

#let dark = rgb("#1a2028")
#let muted = rgb("#59636f")
#let hairline = 0.4pt + rgb("#dadfe5")
#let page-width = 532pt

// A verdict is told by its word and its mark. Color only repeats them.
#let tones = (
  pass: (ink: rgb("#17663a"), tint: rgb("#e9f5ed"), mark: "✓"),
  fail: (ink: rgb("#b3201a"), tint: rgb("#fdecea"), mark: "✗"),
  caution: (ink: rgb("#855000"), tint: rgb("#fdf4df"), mark: "!"),
  neutral: (ink: rgb("#434c57"), tint: rgb("#f1f3f5"), mark: none),
)

#let bold = text.with(weight: "semibold")
#let prose = text.with(number-width: "proportional")
#let figures = text.with(number-width: "tabular")

#let marked(verdict) = {
  let mark = tones.at(verdict.tone).mark
  if mark == none { verdict.label } else { mark + "\u{a0}" + verdict.label }
}

#let verdict-text(verdict) = bold(fill: tones.at(verdict.tone).ink, marked(verdict))

#let eyebrow(title, ink) = bold(size: 8pt, fill: ink, title)

// Lets a word too long for any column break anywhere, without adding a character to the text.
#let long-word = regex("\\S{26,}")
#let in-pieces(word) = word.clusters().chunks(3).map(array.join).join(box())

#let shortened(words, most) = {
  let letters = words.replace(regex("\\s+"), " ").clusters()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { letters.join() }
}

#let is-unsigned(signatory) = signatory != none and signatory.state == "unsigned"

#let signatory-names(it) = if it == none { () } else { (it.name, it.title).filter(part => part != none) }

#let picture(sha256, ..size) = image("/files/" + sha256, fit: "contain", ..size)
