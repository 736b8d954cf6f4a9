// Lays out the `Certificate` of src/lab/certificates/document. All text arrives as JSON strings, which Typst
// prints as typed.
#import "style.typ": *
#import "margins.typ": band, footer, header, heading-line, watermark
#import "first-page.typ": first-page
#import "assay.typ": assay
#import "closing.typ": closing

#let data = json("/data.json")

// Inter's contextual forms would turn "->" into an arrow and "2x3" into a product.
#set text(font: "Inter", size: 8pt, fill: dark, ligatures: false, features: (calt: 0), overhang: false)
#set par(leading: 4.5pt)
#show long-word: it => in-pieces(it.text)
#set page(
  paper: "us-letter",
  margin: (x: 40pt, top: if data.heading == none { 42pt } else { 66pt }, bottom: 48pt),
  background: band,
  foreground: watermark,
  header: header,
  header-ascent: 12.6pt,
  footer: footer(),
)

#first-page(data)
#for it in data.assays { assay(it, data.palette, data.images) }
#if data.quality != () { pagebreak() }
#for it in data.quality { assay(it, data.palette, data.images) }

// After the tables, for the reason that margins.typ gives. The date is the data's, never the clock's.
#set document(
  title: data.title + " " + data.id,
  author: data.lab.name,
  date: if data.issued != none {
    let (year, month, day) = data.issued.split("-").map(int)
    datetime(year: year, month: month, day: day)
  },
)

#closing(data)

#for (number, it) in data.additions.enumerate(start: 1) {
  let foot = footer(about: "Addition " + str(number) + ": " + shortened(it.filename, 50))
  if it.sheets == none {
    page(footer: foot, picture(it.image, width: 100%, height: 100%))
    continue
  }
  // A sheet is transparent but for its strips: the added page is put under it afterwards.
  set page(margin: 0pt, fill: none, background: none, header: none, footer: none)
  for (width, height, strip) in it.sheets {
    let edge = block.with(width: 100%, height: strip * 1pt, fill: white, inset: (x: 6.5%))
    page(width: width * 1pt, height: height * 1pt, {
      if data.heading != none { place(top, edge(stroke: (bottom: hairline), heading-line)) }
      place(bottom, edge(stroke: (top: hairline), align(horizon, foot)))
    })
  }
}
