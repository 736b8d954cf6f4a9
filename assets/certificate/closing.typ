// The small print, who authorized the certificate, and the mark that ends it.
#import "style.typ": *

#let statements(items, ink) = block(above: 20pt, stroke: (top: 0.8pt + ink), inset: (top: 10pt), {
  set text(size: 6.8pt)
  grid(
    columns: (62pt, 1fr),
    row-gutter: 6.5pt,
    ..items.map(it => (bold(it.label), text(fill: muted, it.text))).flatten()
  )
})

#let approvals(items, images, ink) = {
  block(above: 14pt, below: 6pt, sticky: true, eyebrow("Approved by", ink))
  grid(
    columns: (1fr,) * 3,
    gutter: 12pt,
    ..items.map(it => grid.cell(breakable: false, {
      set block(spacing: 6pt)
      if it.image in images { block(picture(it.image, height: 34pt, width: 120pt)) }
      block(bold(it.name))
      block(text(size: 6.8pt, fill: muted, it.lines.join("\n")))
    }))
  )
}

#let authorization(data, ink) = {
  let (signatory, lines) = data.authorization
  set block(spacing: 6pt, sticky: true)
  block(above: 14pt, eyebrow(if data.draft { "To be authorized by" } else { "Authorized by" }, ink))
  if signatory != none and signatory.image in data.images {
    block(picture(signatory.image, height: 34pt, width: 120pt))
  }
  let names = signatory-names(signatory)
  block(bold((..if not is-unsigned(signatory) { names }, data.lab.name).join(", ")))
  set text(size: 6.8pt, fill: muted)
  if is-unsigned(signatory) { block("Signatory: " + names.join(", ") + " (not signed)") }
  block(lines.join("\n"))
  if data.url != none { block("Check that this is the current certificate at " + link(data.url, data.url)) }
  if data.additions != () { block("Appended: " + data.additions.map(it => it.filename).join("; ")) }
}

#let end-mark(words) = {
  let rule = line(length: 100%, stroke: hairline)
  block(above: 14pt, grid(
    columns: (1fr, auto, 1fr),
    column-gutter: 8pt,
    align: horizon,
    rule, bold(size: 7pt, fill: muted, words), rule,
  ))
}

#let closing(data) = {
  let ink = rgb(data.palette.ink)
  statements(data.statements, ink)
  if data.authorization.approvals != () { approvals(data.authorization.approvals, data.images, ink) }
  authorization(data, ink)
  end-mark("End of certificate" + if data.additions != () { "; its additions follow" })
}
