# For each bundled lexicon:
#   names: what else `lexicon new` takes for it, beside its name and title. No narrower or wider condition is listed.
#   others: what those names could also mean.
#   read, right: affirmed mentions in real notes that were read, and how many of them were right. docs/library.md has the method.
alcohol_use_disorder: {names: [alcoholism, alcohol abuse, alcohol dependence, alcohol misuse, AUD]}
anemia: {others: [iron deficiency anemia, hemolytic anemia, aplastic anemia, sickle cell anemia]}
anxiety: {others: [generalized anxiety disorder, panic disorder, social phobia]}
asthma: {names: [bronchial asthma]}
atrial_fibrillation: {names: [AF, afib, a fib], others: [atrial flutter]}
bipolar_disorder: {names: [bipolar, bipolar affective disorder, manic depression]}
cancer: {names: [any malignancy, malignant neoplasm], others: [breast cancer, lung cancer, leukemia, metastatic cancer]}
cataract: {}
chronic_kidney_disease: {names: [CKD, chronic renal failure, kidney disease], others: [acute kidney injury, end-stage renal disease]}
cirrhosis: {names: [liver cirrhosis]}
coagulopathy: {names: [bleeding disorder], others: [thrombocytopenia, hemophilia, thrombophilia]}
copd: {names: [chronic pulmonary disease], others: [emphysema, chronic bronchitis, asthma]}
coronary_artery_disease: {names: [CAD, coronary disease, coronary heart disease, ischemic heart disease, IHD], others: [myocardial infarction, angina pectoris]}
dementia: {others: [Alzheimer disease, vascular dementia, mild cognitive impairment]}
depression: {names: [major depression, major depressive disorder, depressive disorder, MDD], others: [bipolar disorder, postpartum depression]}
diabetes: {names: [DM], others: [type 1 diabetes, type 2 diabetes, gestational diabetes, diabetes insipidus]}
diabetic_retinopathy: {}
drug_use_disorder: {names: [drug abuse, substance abuse, substance use disorder, drug dependence, drug addiction], others: [opioid use disorder, alcohol use disorder]}
electrolyte_disorder: {names: [fluid and electrolyte disorders, electrolyte imbalance], others: [hyponatremia, hyperkalemia, dehydration]}
epilepsy: {others: [seizure, febrile seizure]}
gerd: {names: [gastroesophageal reflux, gastro-oesophageal reflux, acid reflux, reflux, GORD], others: [vesicoureteral reflux]}
glaucoma: {others: [primary open-angle glaucoma, angle-closure glaucoma, ocular hypertension]}
heart_failure: {names: [congestive heart failure, CHF, HF], others: [HFrEF, cardiomyopathy]}
hiv: {names: [human immunodeficiency virus, human immunodeficiency virus infection, HIV AIDS, AIDS]}
hyperlipidemia: {names: [dyslipidemia, high cholesterol, HLD], others: [hypercholesterolemia, hypertriglyceridemia]}
hypertension: {names: [HTN, high blood pressure, essential hypertension, arterial hypertension, systemic hypertension], others: [pulmonary hypertension, portal hypertension, ocular hypertension, gestational hypertension]}
hypothyroidism: {names: [underactive thyroid]}
inflammatory_bowel_disease: {names: [IBD], others: [Crohn's disease, ulcerative colitis]}
liver_disease: {others: [cirrhosis, fatty liver, hepatitis C, liver failure]}
lymphoma: {others: [Hodgkin lymphoma, non-Hodgkin lymphoma]}
macular_degeneration: {names: [AMD, ARMD]}
malnutrition: {names: [protein-calorie malnutrition, protein-energy malnutrition], others: [weight loss, cachexia]}
melanoma: {names: [malignant melanoma]}
metastatic_cancer: {names: [metastasis, metastatic solid tumor]}
myocardial_infarction: {names: [MI, heart attack], others: [acute myocardial infarction, coronary artery disease]}
obesity: {others: [morbid obesity, overweight]}
pad: {names: [peripheral vascular disease]}
paralysis: {others: [hemiplegia, paraplegia, facial paralysis]}
peptic_ulcer: {names: [PUD], others: [gastric ulcer, duodenal ulcer]}
pneumonia: {others: [aspiration pneumonia, community-acquired pneumonia]}
pulmonary_embolism: {names: [PE, pulmonary thromboembolism]}
rheumatoid_arthritis: {names: [RA], others: [juvenile idiopathic arthritis]}
schizophrenia: {others: [psychosis]}
sleep_apnea: {names: [obstructive sleep apnea, OSA], others: [central sleep apnea]}
stroke: {names: [CVA, cerebrovascular accident], others: [ischemic stroke, cerebral hemorrhage, transient ischemic attack]}
tobacco_use: {names: [smoking, smoker, tobacco smoking, cigarette smoking, ever smoker, nicotine dependence, tobacco dependence], others: [current smoker]}
valve_disease: {names: [valvular disease, heart valve disease], others: [aortic stenosis, mitral regurgitation]}
xfs: {names: [pseudoexfoliation, pseudoexfoliation syndrome, PXF]}
