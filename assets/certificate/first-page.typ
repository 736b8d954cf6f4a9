// Who tested what for whom, and how it came out.
#import "style.typ": *

// As wide as its shape needs, up to a limit.
#let emblem(sha256, widest) = context {
  let width = measure(image("/files/" + sha256, height: 42pt)).width
  picture(sha256, height: 42pt, width: calc.min(width, widest))
}

#let letterhead(data) = grid(
  columns: (auto, 1fr, auto, auto),
  align: (horizon, horizon, horizon, horizon + right),
  if data.logo in data.images { pad(right: 11pt, emblem(data.logo, 120pt)) },
  {
    block(below: 5.5pt, bold(size: 11.5pt, data.lab.name))
    text(size: 7pt, fill: muted, data.lab.lines.join("\n", default: ""))
  },
  if data.mark in data.images { pad(left: 11pt, emblem(data.mark, 64pt)) },
  pad(left: 16pt, {
    block(below: 7pt, bold(size: 15pt, fill: rgb(data.palette.ink), data.title))
    text(fill: muted, data.id)
  }),
)

#let seal(verdict) = {
  let tone = tones.at(verdict.tone)
  // A failure is solid, so that it stands out in black and white too.
  let (ink, fill) = if verdict.tone == "fail" { (white, tone.ink) } else { (tone.ink, tone.tint) }
  box(fill: fill, radius: 3pt, inset: (x: 9pt, y: 7pt), bold(size: 13pt, fill: ink, marked(verdict)))
}

#let hero(data) = grid(
  columns: (auto, 1fr, auto),
  align: horizon,
  if data.photo in data.images {
    pad(right: 14pt, block(
      radius: 4pt,
      clip: true,
      fill: tones.neutral.tint,
      picture(data.photo, width: 88pt, height: 88pt),
    ))
  },
  {
    set block(spacing: 9pt)
    let (name, heading, description) = data.sample
    if heading != none { block(bold(size: 8pt, fill: rgb(data.palette.ink), heading)) }
    block(bold(size: if name.len() > 90 { 11pt } else if name.len() > 36 { 14pt } else { 20pt }, name))
    block(text(fill: muted, description))
    block(above: 10pt, seal(data.verdict))
  },
  if data.qr != none {
    pad(left: 16pt, align(center, link(data.url, stack(
      spacing: 7pt,
      image(bytes(data.qr), width: 76pt),
      text(size: 6.5pt, fill: muted, "Scan to verify"),
    ))))
  },
)

#let notice(it) = {
  let tone = tones.at(it.tone)
  block(fill: tone.tint, radius: 3pt, inset: (x: 8pt, y: 7pt), spacing: 5pt, grid(
    columns: (106pt, 1fr),
    column-gutter: 6pt,
    bold(fill: tone.ink, it.title), it.lines.join("\n"),
  ))
}

#let party(it, ink) = {
  block(below: 7pt, eyebrow(it.role, ink))
  block(above: 0pt, below: 11pt, (bold(it.name), ..it.lines.map(text.with(fill: muted))).join(linebreak()))
}

#let fact-list(facts) = grid(
  columns: (auto, 1fr),
  column-gutter: 8pt,
  row-gutter: 5.6pt,
  ..facts.map(fact => (text(fill: muted, fact.label), fact.text)).flatten()
)

#let identity(data, ink) = {
  set par(leading: 5.6pt)
  let half = calc.ceil(data.facts.len() / 2)
  grid(
    columns: (130pt, 1.2fr, 1fr),
    column-gutter: 14pt,
    data.parties.map(it => party(it, ink)).join(),
    ..data.facts.chunks(half).enumerate().map(((at, facts)) => {
      block(below: 7pt, eyebrow(if at == 0 { "Sample" } else { "\u{a0}" }, ink))
      block(above: 0pt, fact-list(facts))
    })
  )
}

#let headlines(items, palette) = grid(
  columns: (1fr,) * if items.len() > 5 { calc.ceil(items.len() / 2) } else { calc.max(items.len(), 3) },
  gutter: 6pt,
  ..items.map(it => grid.cell(fill: rgb(palette.tint), inset: (x: 8pt, y: 9pt), breakable: false, {
    let failing = it.verdict != none and it.verdict.tone == "fail"
    let ink = if failing { tones.fail.ink } else { rgb(palette.ink) }
    set block(spacing: 7pt)
    block(bold(size: 7.5pt, it.label))
    block(bold(size: calc.clamp(130 / it.text.len(), 5.5, 19) * 1pt, fill: ink, it.text) + text(size: 13pt, " ") + text(fill: ink, it.units))
    let lines = it.details.map(text.with(fill: muted))
    if it.verdict != none { lines.push(verdict-text(it.verdict)) }
    if lines != () { block(text(size: 7pt, lines.join(linebreak()))) }
  }))
)

#let summary(items) = grid(
  columns: (1fr,) * calc.clamp(if items.len() <= 6 { items.len() } else { calc.ceil(items.len() / 2) }, 3, 6),
  gutter: 6pt,
  ..items.map(it => grid.cell(
    fill: tones.at(it.verdict.tone).tint,
    inset: 8pt,
    breakable: false,
    stack(spacing: 6pt, it.title, text(size: 9pt, verdict-text(it.verdict))),
  ))
)

#let chart(it, ink) = {
  block(below: 8pt, eyebrow(it.title, ink) + text(size: 7pt, fill: muted, "  " + it.caption))
  set block(above: 0pt)
  grid(
    columns: (auto, auto, 1fr),
    column-gutter: 8pt,
    row-gutter: 6pt,
    align: (horizon, horizon + right, horizon),
    ..it.bars.map(bar => (
      shortened(bar.label, 26),
      figures(bar.text),
      rect(width: 100%, height: 7pt, inset: 0pt, fill: tones.neutral.tint, {
        rect(width: calc.max(bar.share, 0.004) * 100%, height: 7pt, fill: ink)
      }),
    )).flatten()
  )
}

#let first-page(data) = {
  let ink = rgb(data.palette.ink)
  let section(title, body) = block(above: 18pt, breakable: false, {
    if title != none { block(below: 7pt, eyebrow(title, ink)) }
    block(above: 0pt, body)
  })
  set block(spacing: 14pt)
  letterhead(data)
  line(length: 100%, stroke: hairline)
  hero(data)
  if data.notices == () { line(length: 100%, stroke: hairline) } else { data.notices.map(notice).join() }
  identity(data, ink)
  if data.summary != () { section("Summary of tests", summary(data.summary)) }
  if data.headlines != () { section("Key results", headlines(data.headlines, data.palette)) }
  if data.charts != () {
    section(none, grid(
      columns: (1fr,) * data.charts.len(),
      column-gutter: 24pt,
      ..data.charts.map(it => chart(it, ink))
    ))
  }
}
