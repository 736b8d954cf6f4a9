/**
 * A small look-alike of each vendor's export. In each, the sample A-1 has 1.25 ppm of one compound and none of
 * another, among that layout's traps: areas, standards, internal standards and the vial's figures.
 */
export interface Export {
  /** Rows of cells, parted by `~`, or a printed report's own text, or a workbook's sheets of such rows. */
  rows?: string[];
  text?: string;
  sheets?: Record<string, string[]>;
  results: object;
}

const found = (name: string, absent: string, units = "ppm") => ({
  [name]: { units, value: "1.25" },
  [absent]: { units, finding: "not_detected" },
});
const PESTICIDES = found("boscalid", "malathion");
const METALS = found("lead", "cadmium");
const MICROBES = found("aspergillus_fumigatus", "salmonella", "cq");

const syngistix = (unit: string, lead: string, cadmium: string) => [
  `~Sample Id~R~Acquisition Time~QC Status~Pb 208${unit}~Cd 111${unit}`,
  `1~Blank~~2026-03-02 09:10~~0.01~0.01`,
  `2~A-1~~2026-03-02 09:14~~${lead}~${cadmium}`,
];

const chromeleonTable = (quantity: string, unit: string, figure: string) => [
  `No.~Injection Name~${quantity}~${quantity}`,
  `~~${unit}~${unit}`,
  "~~UV_VIS_1~UV_VIS_1",
  "~~Boscalid~Malathion",
  "1~Standard 5ppm~5.1~5.2",
  `2~A-1~${figure}~n.a.`,
  "~Sum:~6.3~5.2",
];

export const EXPORTS: Record<string, Export> = {
  "Agilent ChemStation or OpenLab report": {
    text: `Data File C:\\Chem32\\1\\Data\\004.D
Sample Name: A-1
Multiplier            :      1.0000
Sample Amount:        :    100.00000  [ng/ul]   (not used in calc.)
ISTD  ISTD Amount   Name
  #    [ppm]
----|-------------|-------------------------
  1     10.00000   Carbaryl

RetTime  Type  ISTD    Area     Amt/Area    Amount   Grp   Name
 [min]         used  [pA*s]      ratio       [ppm]
-------|------|----|----------|----------|----------|--|------------------
  3.310 BB        1   81.97505 5.42183e-1       1.25    Boscalid
  3.950 BV             7.10000    0.00000    0.00000    ?
GC 7890 3/2/2026 9:41:13 AM                                  Page 1 of 2
Sample Name: A-1
  4.100 FM   I    1   11.20124    1.00000   10.00000    Carbaryl
  5.200           1      -          -          -        Malathion
Totals without ISTD(s) :                        1.25
`,
    results: PESTICIDES,
  },
  "Agilent ChemStation workbook": {
    sheets: {
      Sheet1: ["Title~Results", "SampleName~A-1", "SampleAmount~0", "Dilution~1"],
      Compound: [
        "HeaderName~HeaderValue~FirstPeak~ISTD~IsISTD~Name~Amount~AmtLimitHigh",
        "NumberOfRows~4~1~1~false~Boscalid~1.25~0",
        "NumberOfCol~6~2~1~true~Carbaryl~10~0",
        "NumberOfHead~5~~1~false~Malathion~0~0",
        "Modified~1~3~~false~~0~0",
        "ISTD_~ISTD",
      ],
      QuantParm: ["HeaderName~HeaderValue", "Units~ppm"],
      PeakSumCalcT: ["HeaderName~HeaderValue~Name~Area~PPM", "NumberOfRows~1~Boscalid~96.1~7"],
    },
    results: PESTICIDES,
  },
  "Agilent MSD ChemStation quantitation report": {
    text: `  Data File : 004.D
  Sample    : A-1
  ALS Vial  : 1   Sample Multiplier: 1
          Compound                   R.T. QIon  Response  Conc Units Dev(Min)
   ------------------------------------------------------------------------
   Internal Standards
     1) Carbaryl                    3.878  144   565168m   20.00 ppm      0.00
   Target Compounds                                                   Qvalue
     2) Boscalid                    5.932  140   214452m    1.25 ppm  #    64
     3) Malathion                   0.000             0      N.D. d
`,
    results: PESTICIDES,
  },
  "Agilent OpenLab CDS": {
    rows: [
      "Sequence name:~Monday",
      "Line#~Location~Sample Name",
      "2~P1-A1~A-1",
      "Line#~Compound~Sample Name~RT [min]~Area~Amount~Concentration",
      "2~Boscalid~A-1~3.31~534.8~0.125~1.25",
      "Line#~Compound~Sample Name~RT [min]~Area~Amount~Concentration",
      "2~Malathion~A-1~5.27~12.5~-0.005~-0.05",
    ],
    results: PESTICIDES,
  },
  "Agilent AriaMx": {
    rows: [
      "Well~Well Name~Dye~Target~Cq (∆R)",
      "B1~A-1~FAM~A. Fumi~1.25",
      "B1~A-1~ROX~ROX~No Cq",
      "B1~A-1~HEX~IC-Asp~22.28",
      "B2~A-1~ROX~Salm~No Cq",
      "B2~A-1~HEX~IC-SE~22.51",
      "H2~Pos Control~ROX~Salm~17.75",
    ],
    results: MICROBES,
  },
  "Bio-Rad CFX": {
    rows: [
      "~Well~Fluor~Target~Content~Sample~Cq~Cq Mean",
      "~A01~FAM~A. fumigatus~Unkn~A-1~1.25~9.5",
      "~A01~Cy5~Salmonella~Unkn~A-1~NaN~0",
      "~A02~Cy5~Salmonella~Unkn~A-1~NaN~0",
      "~A03~Cy5~Salmonella~NTC~~NaN~0",
    ],
    results: MICROBES,
  },
  "A qPCR table": {
    rows: [
      "Well~Sample Name~Target Name~Task~CT",
      "1~A-1~A. fumigatus~UNKNOWN~1.25",
      "1~A-1~Salmonella~UNKNOWN~Undetermined",
      "2~Water~Salmonella~NTC~Undetermined",
    ],
    results: MICROBES,
  },
  "Shimadzu LabSolutions compound table": {
    rows: [
      ...[
        "ID#~1",
        "Name~Boscalid",
        "~Data Filename~Sample Name~Area~Conc.~Std. Conc.",
        "1~4.lcd~A-1~4100~1.25~-----",
      ],
      "~Average~~4100~7.5~",
      ...[
        "ID#~2",
        "Name~Malathion",
        "~Data Filename~Sample Name~Area~Conc.~Std. Conc.",
        "1~4.lcd~A-1~-----~-----~-----",
      ],
    ],
    results: PESTICIDES,
  },
  "Shimadzu GCMSsolution": {
    rows: ["Blank", "A-1"].flatMap((name) => [
      "[Header]",
      `Data File Name~C:\\Data\\${name}.qgd`,
      "[MC Peak Table]",
      "Peak#~Area~Conc.~Name",
      "1~388~64.5~Boscalid",
      "[MS Quantitative Results]",
      "# of IDs~3",
      "ID#~Name~Type~Mass~Area~Conc.~Unit~Threshold",
      "1~Carbaryl~ISTD~144.00~9000~10.0~ppm~0.00000",
      "2~Boscalid~Target~140.00~388~1.25~ppm~0.00000",
      "3~Malathion~Target~173.00~0~0.00000~ppm~0.00000",
    ]),
    results: PESTICIDES,
  },
  "Shimadzu LabSolutions or LCsolution ASCII": {
    rows: [
      ...[
        "[Sample Information]",
        "Sample Type~0:Unknown",
        "Sample Name~A-1",
        "Sample ID~",
        "Dilution Factor~1",
      ],
      ...[
        "[Peak Table(Detector A-Ch1)]",
        "Peak#~Area~Conc.~ID#~Name~Conc. %",
        "1~1312~0.0000~~~0.0",
        "2~4100~1.25~1~Boscalid~100.0",
      ],
      ...[
        "[Compound Results(Detector A)]",
        "ID#~Name~Area~Conc.~Conc. %",
        "1~Boscalid~4100~1.25~100.0",
        "2~Malathion~0~0.0000~0.0",
      ],
      ...["[LC Chromatogram(Detector A-Ch1)]", "R.Time (min)~Intensity", "0.00833~-12"],
    ],
    results: PESTICIDES,
  },
  "Waters TargetLynx": {
    rows: [
      "Quantify Compound Summary Report",
      ...[
        ["Boscalid", "399.4~54708.5~~1.25~"],
        ["Malathion", "~54708.5~~~"],
        ["Carbaryl", "54708.5~~10.0~10.5~5.1"],
      ].flatMap(([name, figures], at) => [
        `Compound ${at + 1}:  ${name}`,
        "~#~Name~Sample Text~Type~Area~IS Area~Std. Conc~ppm~%Dev",
        "1~1~run_01~Level 1~Standard~239.8~48963.7~0.28~0.29~3.5",
        `2~2~run_02~A-1~Analyte~${figures}`,
      ]),
    ],
    results: PESTICIDES,
  },
  "Waters TargetLynx by sample": {
    rows: [
      "Quantify Sample Summary Report",
      ...[
        ["Blank", "0.01"],
        ["A-1", "1.25"],
      ].flatMap(([name, figure]) => [
        `Sample Name: ${name}   Sample ID:`,
        "~#~Name~Trace~RT~Area~IS Area~Conc.",
        `1~1~Boscalid~343 > 307~5.30~399.4~54708.5~${figure}`,
        "2~2~Malathion~331 > 127~~~54708.5~",
        "3~3~Carbaryl~202 > 145~3.91~54708.5~~10.5",
      ]),
    ],
    results: PESTICIDES,
  },
  "Thermo Xcalibur": {
    rows: [
      ["Boscalid", "1.25~NA~~360119~-0.04"],
      ["Malathion", "NF~NF~Not Found~NF~NF"],
    ].flatMap(([name, figures]) => [
      "Component Name~~Curve Index~Weighting Index",
      `${name}~~Linear~1/X`,
      "Filename~Sample Type~Sample Name~Exp Amt~Calc Amt~%Diff~Peak Status~Area~Del RT",
      "Cal_10~Std Bracket Sample~~10~9.8~-0.02~~411000~-0.05",
      `A-1~Unknown Sample~~NA~${figures}`,
    ]),
    results: PESTICIDES,
  },
  "Bruker TASQ": {
    rows: [
      "Analyte Name~Data Set~SampleType~RT [min]~Area of PI~Quantity [units]~Area [IS]",
      "Boscalid~A-1~Sample~2.61~716~1.25~2957",
      "Malathion~A-1~Sample~~~~2957",
    ],
    results: PESTICIDES,
  },
  "Waters Empower": {
    rows: [
      "Peak Results",
      "#~SampleName~Name~Area~% Area~Amount~Units",
      "1~A-1~Boscalid~4100~80.5~1.25~ppm",
      "2~A-1~~990~19.5~~",
      "3~A-1~Malathion~~~~ppm",
    ],
    results: PESTICIDES,
  },
  "SCIEX MultiQuant or OS": {
    rows: [
      "Sample Name~Sample ID~Sample Type~IS~Component Name~Actual Concentration~Area~Used~Calculated Concentration",
      "Level 3~~Standard~False~Boscalid~10.0~50211~True~degenerate",
      "A-1~~Unknown~True~Carbaryl~1.0~50211~True~N/A",
      "A-1~~Unknown~False~Boscalid~N/A~999~False~7.5",
      "A-1~~Unknown~False~Boscalid~N/A~812~True~1.25",
      "A-1~~Unknown~False~Malathion~N/A~N/A~True~N/A",
    ],
    results: PESTICIDES,
  },
  "PerkinElmer WinLab": {
    rows: [
      "Sample ID~Analyte Name~Reported Conc (Calib)~Calib Units~Conc (Samp)1~Reported Conc (Samp)~Sample Units",
      "A-1~Pb 220.353~12.5~ug/L~1.21~1.25~mg/kg",
      "A-1~Cd 228.802~-0.2~ug/L~-0.03~-0.02~mg/kg",
    ],
    results: METALS,
  },
  "PerkinElmer ICP-MS summary report": {
    rows: [
      "Sample~ID:~A-1",
      "Intensities",
      "~Analyte~Mass~Meas. Intens. Mean~Meas. Intens. RSD",
      "~Pb~208~3372~0.911",
      "Concentration~Results",
      "~Analyte~Mass~Net Intens. Mean~Conc. Mean~Conc. RSD~Sample Unit",
      "|>~Ge~74~55445.8~~~ppm",
      "|~Pb~208~0.006~1.25~1.2~ppm",
      "|-~Cd~114~0.0~-0.007~37.7~ppm",
      "Quantitative~Analysis~-~Summary~Report",
    ],
    results: METALS,
  },
  "Thermo Chromeleon integration report": {
    rows: [
      "Sample Name:~~A-1~~Inj. Vol.:~25",
      "Injection Type:~~Unknown~~Dilution Factor:~1",
      "No.~Time~Peak Name~Area~Height~Amount",
      "~min~~mAU*min~mAU~ppm",
      "UV_1~UV_1~UV_1~UV_1~UV_1~UV_1",
      "1~3.30~Boscalid~3.04~24.8~1.25",
      "n.a.~n.a.~Malathion~n.a.~n.a.~n.a.",
      "~~TOTAL:~3.04~24.8~1.25",
    ],
    results: PESTICIDES,
  },
  "Agilent MassHunter compound table": {
    rows: [
      "Compound Method~~Blank.d~~~A-1.d~~",
      "Name~Transition~Area~Calc. Conc.~Final Conc.~Area~Calc. Conc.~Final Conc.",
      "Boscalid~343.0 -> 307.0~51~0.01~0.01~11181~0.125~1.25",
      "Malathion~331.0 -> 127.0~~~~~~",
      "Carbaryl (ISTD)~202.0 -> 145.0~43545~1.0~1.0~43545~1.0~1.0",
    ],
    results: PESTICIDES,
  },
  "Agilent MassHunter batch table": {
    rows: [
      "~~Boscalid Results~~Qualifier (343.0 -> 140.0) Results~Malathion Results~",
      "Data File~Type~Final Conc.~Area~Ratio~Final Conc.~Area",
      "EQC1.d~ResponseCheck~3.6~2023731~25.3~19.6~881905",
      "A-1.d~Sample~1.25~812~24.1~~",
    ],
    results: PESTICIDES,
  },
  "Agilent MassHunter ICP-MS": {
    rows: [
      "Sample~~~111  Cd  [ He ] ~~206  [Pb]  [ He ] ~208  Pb  [ He ] ~~209  Bi ( ISTD )  [ He ] ",
      "Rjct~Type~Sample Name~Conc. [ ppm ]~Conc. RSD~Conc. [ ppm ]~CPS~Conc. [ ppm ]~CPS",
      "FALSE~BlkVrfy~check 1~0.001~9.5~0.002~940.9~0.002~2237216",
      "TRUE~Sample~A-1~0.9~2.5~9.1~99940.9~9.2~237216",
      "FALSE~Sample~A-1~<0.000~N/A~1.21~5940.9~1.25~2237216",
    ],
    results: METALS,
  },
  "PerkinElmer Syngistix": {
    sheets: {
      "Net Intensities": syngistix(" (cps)", "3372", "391"),
      "Concentrations RSDs": syngistix("", "0.008", "0.021"),
      "Unfactored Concentrations": syngistix(" (ppm)", "0.0125", "-0.001"),
      Concentrations: syngistix(" (ppm)", "1.25", "-0.1"),
      "Copy of Concentrations": syngistix(" (ppm)", "7.5", "7.5"),
    },
    results: METALS,
  },
  "Thermo Qtegra": {
    rows: [
      "~~ExtCal.Average~ExtCal.Average~ExtCal.Average~ExtCal.RSD~BrigidMS",
      "~~0~0~0~0~ExtCal",
      "~~111Cd (KED)~89Y (KED)~208Pb (KED)~208Pb (KED)~Dilution Factor",
      "~~Y (ppm)~Y (%)~Y (ppm)~~",
      "1~5 ug/L cal~5.2~98.3~4.7~0.5~1",
      "2~A-1~-0.01~106.1~1.25~0.5~1.08",
      "3~A-1 spk~31.9~106.5~31.2~0.5~1.16",
    ],
    results: METALS,
  },
  "Thermo Chromeleon summary": {
    rows: [
      "Summary Report",
      ...chromeleonTable("Area", "mAU*min", "12.406"),
      ...chromeleonTable("Amount", "ppm", "1.25"),
      ...chromeleonTable("Amount", "ppm", "1.25"),
    ],
    results: PESTICIDES,
  },
};

export const cellsOf = (rows: readonly string[]): string[][] => rows.map((row) => row.split("~"));
