# For each measurement and each of its usual units: a value in that unit, and the same value in the library's unit.
# The results come from textbook factors, to three significant digits. The unit "" is a number that has none.
systolic_bp: {mmHg: [140, 140], "mm[Hg]": [128, 128], kPa: [16, 120]}
diastolic_bp: {mmHg: [90, 90], "mm[Hg]": [76, 76], kPa: [10, 75.0]}
mean_arterial_pressure: {mmHg: [65, 65], kPa: [12, 90.0]}
heart_rate: {/min: [72, 72], bpm: [88, 88], beats per minute: [110, 110], "{beats}/min": [64, 64]}
respiratory_rate: {/min: [16, 16], breaths per minute: [24, 24], "{breaths}/min": [18, 18]}
temperature: {°C: [37.2, 37.2], Cel: [38, 38], degrees Celsius: [39, 39], °F: [98.6, 37.0], "[degF]": [104, 40.0]}
oxygen_saturation: {"%": [94, 94]}
weight: {kg: [70, 70], g: [3500, 3.5], lb: [154, 69.9], "[lb_av]": [200, 90.7], oz: [2400, 68.0]}
height: {cm: [172, 172], m: [1.6, 160], in: [70, 178], "[in_i]": [60, 152], ft: [6, 183]}
bmi: {kg/m2: [31.5, 31.5], kg/m^2: [24, 24], kg/m²: [19.2, 19.2]}
waist_circumference: {cm: [94, 94], m: [1.1, 110], in: [40, 102]}
hemoglobin: {g/dL: [13.5, 13.5], g/L: [110, 11.0], mmol/L: [8, 12.9]}
hematocrit: {"%": [41, 41], L/L: [0.36, 36]}
rbc: {10^12/L: [4.5, 4.5], 10*6/uL: [5.1, 5.1], M/uL: [3.8, 3.8], T/L: [4.2, 4.2]}
mcv: {fL: [88, 88], um3: [76, 76]}
rdw: {"%": [14.2, 14.2]}
wbc: {10^9/L: [7.5, 7.5], 10*3/uL: [12.1, 12.1], K/uL: [4.4, 4.4], /µL: [15300, 15.3], /mm3: [800, 0.8], G/L: [9, 9]}
neutrophils: {10^9/L: [4.2, 4.2], 10*3/uL: [1.1, 1.1], /uL: [500, 0.5]}
lymphocytes: {10^9/L: [2.1, 2.1], K/uL: [0.8, 0.8], cells/mm3: [1500, 1.5]}
eosinophils: {10^9/L: [0.3, 0.3], 10*3/uL: [1.5, 1.5], cells/uL: [150, 0.15]}
platelets: {10^9/L: [250, 250], 10*3/uL: [140, 140], K/uL: [95, 95], /µL: [90000, 90], G/L: [310, 310]}
sodium: {mmol/L: [140, 140], mEq/L: [128, 128]}
potassium: {mmol/L: [4.1, 4.1], mEq/L: [5.8, 5.8], mg/dL: [19.5, 4.99]}
chloride: {mmol/L: [102, 102], mEq/L: [95, 95]}
bicarbonate: {mmol/L: [24, 24], mEq/L: [18, 18]}
anion_gap: {mmol/L: [12, 12], mEq/L: [20, 20]}
calcium: {mg/dL: [9.4, 9.4], mmol/L: [2.5, 10.0], mEq/L: [4.5, 9.02]}
ionized_calcium: {mmol/L: [1.2, 1.2], mg/dL: [4.8, 1.20], mEq/L: [2.2, 1.10]}
magnesium: {mg/dL: [2.0, 2.0], mmol/L: [0.8, 1.94], mEq/L: [2, 2.43]}
phosphate: {mg/dL: [3.5, 3.5], mmol/L: [1.5, 4.65]}
glucose: {mg/dL: [126, 126], mmol/L: [11.1, 200], g/L: [1.1, 110]}
fasting_glucose: {mg/dL: [100, 100], mmol/L: [5.6, 100.9]}
hba1c: {"%": [7.9, 7.9], mmol/mol: [53, 7.00]}
lactate: {mmol/L: [2.2, 2.2], mEq/L: [4, 4], mg/dL: [18, 2.00]}
uric_acid: {mg/dL: [6.8, 6.8], umol/L: [357, 6.00], mmol/L: [0.42, 7.06]}
creatinine: {mg/dL: [1.2, 1.2], umol/L: [88.4, 1.0], mg/L: [15, 1.5]}
bun: {mg/dL: [18, 18], mmol/L: [10, 28.0]}
urea: {mmol/L: [6.5, 6.5], mg/dL: [60, 9.99], g/L: [0.3, 5.00]}
egfr: {mL/min/1.73m2: [58, 58], "mL/min/{1.73_m2}": [45, 45], mL/min: [72, 72]}
cystatin_c: {mg/L: [1.1, 1.1], mg/dL: [0.15, 1.5]}
uacr: {mg/g: [30, 30], ug/mg: [120, 120], mg/mmol: [3.4, 30.1]}
urine_protein_creatinine: {mg/g: [200, 200], mg/mg: [3.5, 3500], g/g: [0.5, 500], mg/mmol: [100, 884]}
total_cholesterol: {mg/dL: [200, 200], mmol/L: [5, 193], g/L: [2.4, 240]}
ldl: {mg/dL: [130, 130], mmol/L: [4.9, 189], g/L: [1.6, 160]}
hdl: {mg/dL: [45, 45], mmol/L: [1, 38.7]}
triglycerides: {mg/dL: [150, 150], mmol/L: [2, 177], g/L: [1.8, 180]}
alt: {U/L: [40, 40], IU/L: [85, 85], "[IU]/L": [22, 22], ukat/L: [0.75, 45]}
ast: {U/L: [35, 35], IU/L: [120, 120], ukat/L: [0.5, 30]}
alp: {U/L: [90, 90], IU/L: [250, 250], ukat/L: [2, 120]}
ggt: {U/L: [45, 45], IU/L: [110, 110], ukat/L: [1, 60]}
bilirubin: {mg/dL: [0.8, 0.8], umol/L: [34.2, 2.00]}
direct_bilirubin: {mg/dL: [0.2, 0.2], umol/L: [17.1, 1.00]}
albumin: {g/dL: [4.0, 4.0], g/L: [32, 3.2], umol/L: [600, 3.99]}
total_protein: {g/dL: [7.0, 7.0], g/L: [58, 5.8]}
ldh: {U/L: [220, 220], IU/L: [600, 600], ukat/L: [4, 240]}
lipase: {U/L: [60, 60], IU/L: [900, 900], ukat/L: [3, 180]}
amylase: {U/L: [80, 80], IU/L: [450, 450], ukat/L: [1.5, 90]}
creatine_kinase: {U/L: [150, 150], IU/L: [5000, 5000], ukat/L: [10, 600]}
tsh: {mIU/L: [2.5, 2.5], mU/L: [0.1, 0.1], uIU/mL: [6.2, 6.2], "m[IU]/L": [1.4, 1.4]}
free_t4: {ng/dL: [1.2, 1.2], pmol/L: [15, 1.17], ng/L: [9, 0.9]}
free_t3: {pg/mL: [3.1, 3.1], pmol/L: [5, 3.26], ng/dL: [0.4, 4.0]}
inr: {"": [2.5, 2.5]}
prothrombin_time: {s: [12.5, 12.5], sec: [15, 15], seconds: [28, 28]}
aptt: {s: [30, 30], sec: [62, 62], seconds: [45, 45]}
fibrinogen: {mg/dL: [300, 300], g/L: [1.5, 150]}
d_dimer: {ng/mL: [500, 500], ug/L: [750, 750], ug/mL: [1.2, 1200], mg/L: [0.4, 400], mg/L FEU: [2, 2000]}
troponin_i: {ng/mL: [0.04, 0.04], ug/L: [1.5, 1.5], ng/L: [26, 0.026], pg/mL: [120, 0.12]}
troponin_t: {ng/mL: [0.1, 0.1], ug/L: [0.03, 0.03], ng/L: [14, 0.014]}
bnp: {pg/mL: [400, 400], ng/L: [85, 85]}
nt_probnp: {pg/mL: [900, 900], ng/L: [125, 125], pmol/L: [100, 846]}
lvef: {"%": [35, 35], percent: [60, 60]}
qtc: {ms: [440, 440], msec: [480, 480], s: [0.5, 500]}
abi: {"": [0.85, 0.85]}
crp: {mg/L: [12, 12], mg/dL: [2.4, 24]}
esr: {mm/h: [20, 20], mm/hr: [65, 65]}
ferritin: {ng/mL: [150, 150], ug/L: [12, 12]}
iron: {ug/dL: [80, 80], mcg/dL: [35, 35], umol/L: [10, 55.8]}
vitamin_b12: {pg/mL: [400, 400], ng/L: [180, 180], pmol/L: [148, 201]}
vitamin_d: {ng/mL: [30, 30], ug/L: [12, 12], nmol/L: [50, 20.0]}
psa: {ng/mL: [4.5, 4.5], ug/L: [0.8, 0.8]}
iop: {mmHg: [21, 21], "mm[Hg]": [14, 14], kPa: [4, 30.0]}
visual_acuity: {logMAR: [0.3, 0.3]}
cup_to_disc: {"": [0.7, 0.7]}
central_corneal_thickness: {um: [545, 545], microns: [490, 490], mm: [0.56, 560]}
