# The measurements that measurements.jsonl is about.
name: measures
concepts:
  a1c:
    terms: [(|Hb|hemoglobin )A1c]
    sided: false
    measurement: {plausible: [3, 20], abnormal: {at_least: 6.5}}
  cdr:
    terms: [C/D (|ratio), CDR, cup to disc ratio]
    measurement: {plausible: [0, 1], needs_decimals: true, abnormal: {at_least: 0.7}}
  iop:
    terms: [IOP, intraocular pressure, tonometry]
    measurement: {plausible: [2, 70], abnormal: {at_least: 22}}
  lvef:
    terms: [(|LV)EF, ejection fraction]
    sided: false
    measurement: {plausible: [5, 90], abnormal: {at_most: 40}}
  sbp:
    terms: [BP, blood pressure]
    sided: false
    measurement: {plausible: [50, 300], abnormal: {at_least: 140}}
