// Lays out the `Certificate` of src/certificates/document. All text arrives as JSON strings, which Typst
// prints as typed.
#import "style.typ": *
#import "first-page.typ": first-page
#import "assay.typ": assay

#let data = json("/data.json")
#let ink = rgb(data.palette.ink)

#let issued = if data.issued != none {
  let (year, month, day) = data.issued.split("-").map(int)
  datetime(year: year, month: month, day: day)
}
#set document(title: "Certificate of Analysis " + data.id, author: data.lab.name, date: issued)

// Inter's contextual forms would turn "->" into an arrow and "2x3" into a product.
#set text(font: "Inter", size: 8pt, fill: dark, ligatures: false, features: (calt: 0), overhang: false)
#set par(leading: 4.5pt)
#show long-word: it => in-pieces(it.text)

#let footer(about) = text(size: 6.5pt, fill: muted, {
  bold(fill: dark, "Certificate " + data.id) + " · " + about
  h(1fr)
  context "Page " + str(here().page()) + " of " + str(counter(page).final().first())
})

#let watermark = if data.draft {
  place(center + horizon, rotate(-35deg, box(width: 700pt, bold(size: 130pt, fill: rgb("#59636f26"), "DRAFT"))))
}

#set page(
  paper: "us-letter",
  margin: (x: 40pt, top: 38pt, bottom: 48pt),
  background: place(top, rect(width: 100%, height: 7pt, fill: rgb(data.palette.accent))),
  foreground: watermark,
  footer: footer(shortened(data.sample.name, 40) + " · " + shortened(data.lab.name, 40)),
)

#first-page(data)

#for it in data.assays { assay(it, data.palette, data.images) }

#block(above: 20pt, stroke: (top: 0.8pt + ink), inset: (top: 10pt), {
  set text(size: 6.8pt)
  grid(
    columns: (62pt, 1fr),
    row-gutter: 6.5pt,
    ..data.statements.map(it => (bold(it.label), text(fill: muted, it.text))).flatten()
  )
})

#block(above: 14pt, sticky: true, {
  let (signatory, lines) = data.authorisation
  set block(spacing: 6pt, sticky: true)
  block(eyebrow(if data.draft { "To be authorized by" } else { "Authorized by" }, ink))
  if signatory != none and signatory.image in data.images {
    block(picture(signatory.image, height: 34pt, width: 120pt))
  }
  block(bold((..signatory-names(signatory), data.lab.name).join(", ")))
  set text(size: 6.8pt, fill: muted)
  block(lines.join("\n"))
  if data.url != none { block("Check that this is the current certificate at" + linebreak() + link(data.url, data.url)) }
  if data.additions != () { block("Appended: " + data.additions.map(it => it.filename).join("; ")) }
})

#let end-mark(words) = grid(
  columns: (1fr, auto, 1fr),
  column-gutter: 8pt,
  align: horizon,
  line(length: 100%, stroke: hairline), bold(size: 7pt, fill: muted, words), line(length: 100%, stroke: hairline),
)
#block(above: 14pt, end-mark(if data.additions == () { "End of certificate" } else { "End of certificate; its additions follow" }))

#for (at, it) in data.additions.enumerate() {
  let about = footer("Addition " + str(at + 1) + " of " + str(data.additions.len()) + ": " + shortened(it.filename, 40))
  if it.sheets == none {
    page(footer: about, picture(it.image, width: 100%, height: 100%))
  } else {
    // Transparent but for the strip at the foot: the added page is put underneath afterwards.
    for sheet in it.sheets {
      let strip = block(width: 100%, height: sheet.strip * 1pt, fill: white, stroke: (top: hairline), inset: (x: 6.5%), align(horizon, about))
      page(width: sheet.width * 1pt, height: sheet.height * 1pt, margin: 0pt, fill: none, background: none, footer: none, place(bottom, strip))
    }
  }
}
