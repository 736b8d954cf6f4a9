// Lays out a `Dossier` of src/lab/certificates/pdf/render-job.ts. All text arrives as JSON strings.
#import "style.typ": *

#let data = json("/data.json")

#set document(title: data.title, date: none)
#set text(font: "Inter", size: 8pt, fill: dark, ligatures: false, features: (calt: 0), overhang: false)
#set par(leading: 4.5pt)
#show long-word: it => in-pieces(it.text)
#set page(paper: "us-letter", margin: (x: 40pt, y: 48pt), footer: context {
  set text(size: 6.5pt, fill: muted)
  data.title
  h(1fr)
  "Page " + str(here().page()) + " of " + str(counter(page).final().first())
})
#set heading(numbering: "1")
#show heading: it => block(above: 20pt, below: 8pt, sticky: true, bold(size: 11pt, {
  counter(heading).display() + "  "
  it.body
}))

#bold(size: 16pt, data.title)

#text(fill: muted, data.subtitle)

#block(fill: tones.caution.tint, inset: 8pt, radius: 3pt, width: 100%, data.notice)

#for section in data.sections {
  heading(section.title)
  if section.tables == () { text(fill: muted, "Nothing is recorded.") }
  for (title, columns, rows) in section.tables {
    let headings = columns.map(array.first)
    let is-headed = headings.any(it => it != "")
    if title != none { block(above: 12pt, below: 5pt, sticky: true, bold(size: 9pt, title)) }
    show table.cell.where(x: 0): set text(fill: if is-headed { dark } else { muted })
    table(
      columns: columns.map(it => it.last() * 1fr),
      stroke: (x: none, y: hairline),
      inset: (left: 0pt, right: 8pt, y: 4pt),
      ..if is-headed { (table.header(..headings.map(it => bold(fill: muted, it))),) },
      ..rows.flatten(),
    )
  }
}
