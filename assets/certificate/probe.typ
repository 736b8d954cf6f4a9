// Draws one text or one image, to learn whether Typst can.
#let data = json("/data.json")
#set document(date: datetime(year: 2000, month: 1, day: 1))
#set text(font: "Inter")
#if "text" in data { data.text } else { image("/files/" + data.image) }
