#set text(font: "Inter", size: 8pt)
#table(columns: 6, table.header[Analyte][Result][LOD][LOQ][Limit][Status], ..json("/data.json").flatten())
