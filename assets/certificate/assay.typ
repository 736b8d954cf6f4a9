// The tables of one assay. Their widths come from the data, since measuring cells would lay each out twice.
#import "style.typ": *

#let character = 4.7pt
#let padding = 3pt
#let gutter = 14pt
#let least-name-width = 86pt
#let widest-figure = 15

#let own-widths(it) = it.columns.map(column => column.width * character + 2 * padding + 1pt)

#let verdict-widths(it) = {
  if not it.judged { return () }
  if it.rows.any(row => row.verdict != none and row.verdict.tone == "caution") { (54pt,) } else { (32pt,) }
}

// The widths of all columns but the names, and whether the rows are set in two halves, side by side.
#let plan(it) = {
  let (widths, verdicts) = (own-widths(it), verdict-widths(it))
  let needed = (widths + verdicts).sum(default: 0pt)
  let narrow = 2 * (needed + least-name-width) + gutter <= page-width
  let paired = narrow and it.rows.len() >= 12 and it.rows.all(row => row.note == none)
  let spare = if paired { (page-width - gutter) / 2 - 115pt - needed } else { page-width - 170pt - needed }
  let roomy = widths.map(width => calc.max(width, calc.min(62pt, width + spare / widths.len())))
  // Figures follow the longest name, and the room that is left over goes to the right of them.
  let names = calc.max(least-name-width, ..it.rows.map(row => row.name.len() * character + 2 * padding))
  let fills-page = paired or names + (roomy + verdicts).sum(default: 0pt) > page-width - gutter
  (names: if fills-page { 1fr } else { names }, widths: roomy + verdicts, paired: paired)
}

#let found = regex("^(\\d|>|Detected|TNTC)")

#let figure-cell(kind, words) = {
  if words == "" { return none }
  let body = words
  if words.len() > widest-figure {
    body = words.split(" ").map(word => if word.len() > widest-figure { in-pieces(word) } else { word }).join(" ")
  }
  if kind == "detail" { text(fill: muted, body) } else if kind == "result" and found in words { bold(body) } else { body }
}

#let row-cells(row, kinds, judged) = {
  let name = prose(weight: if row.total { "semibold" } else { "regular" }, row.name)
  let cells = (name, ..kinds.zip(row.cells, exact: true).map(((kind, words)) => figure-cell(kind, words)))
  if row.verdict == none { return if judged { cells + (none,) } else { cells } }
  let tone = tones.at(row.verdict.tone)
  if row.verdict.tone == "pass" { return cells + (text(fill: tone.ink, row.verdict.label),) }
  (..cells, verdict-text(row.verdict)).map(table.cell.with(fill: tone.tint))
}

#let results-table(it, plan, banner) = {
  let (names, widths, paired) = plan
  let filler = if names == 1fr { () } else { (none,) }
  let columns = (names, ..widths, ..filler.map(_ => 1fr))
  let span = columns.len()
  let aligns = (left,) + (right,) * (span - 1)
  let headings = (
    bold(it.subject),
    ..it.columns.map(column => bold(column.heading) + linebreak() + column.units),
    ..if it.judged { (bold("Verdict"),) },
  ).map(prose.with(size: 6.5pt, fill: muted)) + filler
  let kinds = it.columns.map(column => column.kind)
  let rows = it.rows.map(row => row-cells(row, kinds, it.judged) + filler)

  if paired {
    let gap = (table.cell(stroke: none, none),)
    let half = calc.ceil(rows.len() / 2)
    rows = range(half).map(at => rows.at(at) + gap + rows.at(half + at, default: gap * span))
    columns += (gutter,) + columns
    headings += gap + headings
    aligns += (left,) + aligns
  } else {
    rows = rows.zip(it.rows).map(((cells, row)) => {
      if row.note == none { return cells }
      let note = prose(size: 6.5pt, fill: muted, row.note)
      (..cells, table.hline(stroke: none), table.cell(colspan: span, inset: (top: 0pt, left: 10pt), note))
    })
  }

  set text(size: 7.2pt, number-width: "tabular")
  set par(leading: 3pt)
  table(
    columns: columns,
    align: aligns,
    inset: (x: padding, y: 3.2pt),
    stroke: (x: none, top: none, bottom: hairline),
    table.header(
      ..if banner != none { (table.cell(colspan: columns.len(), inset: 0pt, stroke: none, banner),) },
      ..headings,
    ),
    ..rows.flatten(),
  )
}

// An assay is kept on one page only if it is sure to fit, for what does not fit would be cut off.
#let fits-a-page(it, plans) = {
  let words = (it.notes + it.facts.map(fact => fact.text)).join("\n", default: "")
  let height = 80pt + 9.5pt * (words.len() / 80 + words.split("\n").len())
  for (table, plan) in it.tables.zip(plans) {
    if table.columns.any(column => column.width >= widest-figure) { return false }
    if table.rows.any(row => row.note != none or "\n" in row.cells.join(default: "")) { return false }
    let further-lines = table.rows.map(row => calc.quo(row.name.len(), 18)).sum(default: 0)
    height += 30pt + 11.7pt * table.rows.len() / if plan.paired { 2 } else { 1 } + 8.3pt * further-lines
  }
  height < 700pt
}

#let labelled(label, body) = text(fill: dark, label + ":\u{a0}") + body

#let signed(it, images) = labelled(if it.state == "signed" { "Signed" } else { "Signatory" }, {
  signatory-names(it).join(", ")
  if is-unsigned(it) { " (not signed)" }
  if it.image in images { h(6pt) + box(baseline: 30%, picture(it.image, height: 16pt, width: 54pt)) }
})

#let assay(it, palette, images) = {
  let plans = it.tables.map(plan)
  let banner = block(fill: rgb(palette.tint), inset: (x: padding, y: 6pt), outset: (x: 3pt), radius: 2pt, {
    bold(size: 9.5pt, fill: rgb(palette.ink), it.title) + h(1fr) + text(size: 8.5pt, verdict-text(it.verdict))
  })
  let lines = (
    it.facts.map(fact => labelled(fact.label, fact.text)).join(" " + h(6pt)),
    ..it.notes,
    if it.signatory != none { signed(it.signatory, images) },
  ).filter(line => line != none)

  block(above: 16pt, breakable: not fits-a-page(it, plans), {
    set block(spacing: 6pt)
    for (at, (table, plan)) in it.tables.zip(plans).enumerate() {
      results-table(table, plan, if at == 0 { banner })
    }
    if lines != () { block(inset: (x: padding), text(size: 6.5pt, fill: muted, lines.join(linebreak()))) }
  })
}
