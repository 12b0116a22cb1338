// The PDF report. rocdesk/report/formats/pdf.py supplies report.json and the figures.
// Text from the JSON is only ever placed as strings, and no package may be imported.
#let report = json("report.json")
#let grey = luma(90)

#let caption(label, words) = text(9pt, [#strong(label + ".") #words])
#let centred(mm, ..how, body) = align(center, block(width: mm * 1mm, ..how, align(left, body)))

// In the top margin, the name of a table that began on an earlier page and has not ended.
#let continued() = {
  let begun = query(selector(<table-start>).before(here()))
  if begun == () or query(selector(<table-end>).after(begun.last().location()).before(here())) != () { return }
  let (label, mm) = begun.last().value
  place(bottom + center, dy: 4.5mm, centred(mm, caption(label, "Continued.")))
}

#set document(title: report.title)
#set text(
  font: ("Libertinus Serif", "DejaVu Serif", "DejaVu Sans"),
  size: 10pt,
  hyphenate: false,
  number-width: "tabular",
  ligatures: false,
)
#set par(leading: 0.6em, spacing: 0.95em)
#set page(
  width: report.paper_mm.at(0) * 1mm,
  height: report.paper_mm.at(1) * 1mm,
  margin: (x: (report.paper_mm.at(0) - report.text_mm) / 2 * 1mm, top: 21mm, bottom: 20mm),
  header: context {
    continued()
    let page = here().page()
    let started = query(heading.where(level: 1)).filter(each => each.location().page() <= page)
    if page > 1 and started.all(each => each.location().page() < page) {
      set text(8pt, grey)
      set align(right)
      if started.len() > 0 { started.last().body } else { report.title }
    }
  },
  footer: context align(center, text(9pt, grey, counter(page).display("1 of 1", both: true))),
)
#show heading.where(level: 1): set text(15pt)
#show heading.where(level: 2): set text(12.5pt)
#show heading.where(level: 3): set text(11pt, style: "italic")
#show heading: set block(above: 1.5em, below: 0.8em)

// A very long name may break anywhere, rather than run out of its column.
#let long(letters) = regex("[\p{Latin}\p{Greek}\p{Cyrillic}\p{M}\d_.]{" + str(letters) + ",}")
#let broken(word) = word.text.clusters().chunks(4).map(piece => box(piece.join())).join()
#show long(40): broken
// The main face's tilde, as in "m ~ Normal", is too like a minus sign.
#show "~": set text(font: "DejaVu Serif")
#show "\t": "    "

#let notice(body, ink, paper) = block(
  sticky: true, width: 100%, inset: (x: 9pt, y: 8pt), fill: paper, stroke: (left: 2.5pt + ink), body,
)

#let grid-of(each, last) = {
  set text(each.size_pt * 1pt)
  set par(leading: 0.45em)
  show long(18): broken
  let cells = each.rows.flatten()
  let end = [#metadata(none)<table-end>]
  if cells == () { end } else { cells.last() += end }
  let side(x) = if each.right.at(x) { right } else { left }
  block(above: 0pt, below: 0.7em, sticky: last and each.whole, stroke: (bottom: 0.7pt), table(
    columns: each.widths_mm.map(width => width * 1mm),
    align: (x, y) => side(x) + if y == 0 { bottom } else { top },
    inset: (x, _) => (
      left: (report.padding_em + each.indents_em.at(x)) * 1em,
      right: report.padding_em * 1em,
      y: if each.whole { 0.42em } else { 0.34em },
    ),
    stroke: none,
    table.header(
      table.hline(stroke: 0.7pt), ..each.header.map(strong), table.hline(stroke: 0.4pt),
    ),
    ..cells,
  ))
}

#let table-of(part) = for (place, each) in part.grids.enumerate() {
  let noted = place + 1 == part.grids.len() and part.note != ""
  centred(each.widths_mm.sum(), breakable: not each.whole, above: 1.5em, below: 1.5em, {
    let title = if place == 0 { part.title } else { "Continued: further columns." }
    let start = [#metadata((part.label, each.widths_mm.sum()))<table-start>]
    block(sticky: true, below: 0.6em, caption(part.label, title) + start)
    grid-of(each, noted)
    if noted { block(above: 0.6em, text(8.5pt, part.note)) }
  })
}

#let figures-of(part) = block(breakable: false, width: 100%, above: 1.3em, below: 1.5em, {
  let pictures = part.figures.map(each => image(each.label + ".svg", width: each.mm * 1mm, alt: each.caption))
  let captions = part.figures.map(each => {
    set par(leading: 0.5em)
    let words = caption(each.label, each.caption)
    if pictures.len() > 1 { words } else { centred(calc.max(each.mm, report.narrow_mm), words) }
  })
  grid(
    columns: (1fr,) * pictures.len(),
    column-gutter: 6mm,
    row-gutter: 2mm,
    align: (x, y) => if y == 0 { center + bottom } else { left },
    ..pictures,
    ..captions,
  )
})

#block(below: 0.9em, text(18pt, weight: "bold", report.title))
#if report.byline != "" { block(below: 1.4em, text(9pt, grey, report.byline)) }

#for part in report.parts {
  if part.kind == "heading" {
    if part.level == 1 { pagebreak(weak: true) }
    heading(level: part.level, part.text)
  } else if part.kind == "table" {
    table-of(part)
  } else if part.kind == "figures" {
    figures-of(part)
  } else if part.kind == "headline" {
    par(text(13pt, weight: "bold", part.text))
  } else if part.kind == "lead" {
    block(sticky: true, par(part.text))
  } else if part.kind == "warning" {
    notice(part.text, rgb("#b36b00"), rgb("#fff4dc"))
  } else if part.kind == "stale" {
    notice(text(12pt, rgb("#a40000"), weight: "bold", part.text), rgb("#a40000"), rgb("#fde7e7"))
  } else if part.kind == "reference" {
    par(hanging-indent: 1.5em, text(9pt, part.text))
  } else {
    par(part.text)
  }
}
