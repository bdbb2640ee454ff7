# For each bundled lexicon:
#   names: what else `lexicon new` takes for it, beside its name and title. No narrower or wider condition is listed.
#   others: what those names could also mean.
#   read, right: affirmed mentions in real notes that were read, and how many of them were right. docs/library.md has the method.
alcohol_use_disorder: {read: 20, right: 19, names: [alcoholism, alcohol abuse, alcohol dependence, alcohol misuse, AUD]}
anemia: {read: 20, right: 19, others: [iron deficiency anemia, hemolytic anemia, aplastic anemia, sickle cell anemia]}
anxiety: {read: 20, right: 18, others: [generalized anxiety disorder, panic disorder, social phobia]}
asthma: {read: 20, right: 19, names: [bronchial asthma]}
atrial_fibrillation: {read: 20, right: 20, names: [AF, afib, a fib], others: [atrial flutter]}
bipolar_disorder: {read: 20, right: 19, names: [bipolar, bipolar affective disorder, manic depression]}
cancer: {read: 20, right: 19, names: [any malignancy, malignant neoplasm], others: [breast cancer, lung cancer, leukemia, metastatic cancer]}
cataract: {read: 20, right: 20}
chronic_kidney_disease: {read: 20, right: 20, names: [CKD, chronic renal failure, kidney disease], others: [acute kidney injury, end-stage renal disease]}
cirrhosis: {read: 20, right: 20, names: [liver cirrhosis]}
coagulopathy: {read: 20, right: 20, names: [bleeding disorder], others: [thrombocytopenia, hemophilia, thrombophilia]}
copd: {read: 20, right: 19, names: [chronic pulmonary disease], others: [emphysema, chronic bronchitis, asthma]}
coronary_artery_disease: {read: 20, right: 18, names: [CAD, coronary disease, coronary heart disease, ischemic heart disease, IHD], others: [myocardial infarction, angina pectoris]}
current_smoker: {read: 20, right: 18}
dementia: {read: 20, right: 18, others: [Alzheimer disease, vascular dementia, mild cognitive impairment]}
depression: {read: 20, right: 20, names: [major depression, major depressive disorder, depressive disorder, MDD], others: [bipolar disorder, postpartum depression]}
diabetes: {read: 20, right: 20, names: [DM], others: [type 1 diabetes, type 2 diabetes, gestational diabetes, diabetes insipidus]}
diabetic_retinopathy: {read: 20, right: 19}
drug_use_disorder: {read: 20, right: 18, names: [drug abuse, substance abuse, substance use disorder, drug dependence, drug addiction], others: [opioid use disorder, alcohol use disorder]}
electrolyte_disorder: {read: 20, right: 20, names: [fluid and electrolyte disorders, electrolyte imbalance], others: [hyponatremia, hyperkalemia, dehydration]}
epilepsy: {read: 20, right: 20, others: [seizure, febrile seizure]}
gerd: {read: 20, right: 20, names: [gastroesophageal reflux, gastro-oesophageal reflux, acid reflux, reflux, GORD], others: [vesicoureteral reflux]}
glaucoma: {read: 20, right: 18, others: [primary open-angle glaucoma, angle-closure glaucoma, ocular hypertension]}
heart_failure: {read: 20, right: 19, names: [congestive heart failure, CHF, HF], others: [HFrEF, cardiomyopathy]}
hfref: {names: [systolic heart failure]}
hiv: {read: 20, right: 18, names: [human immunodeficiency virus, human immunodeficiency virus infection, HIV AIDS, AIDS]}
hyperlipidemia: {read: 20, right: 20, names: [dyslipidemia, high cholesterol, HLD], others: [hypercholesterolemia, hypertriglyceridemia]}
hypertension: {read: 20, right: 20, names: [HTN, high blood pressure, essential hypertension, arterial hypertension, systemic hypertension], others: [pulmonary hypertension, portal hypertension, ocular hypertension, gestational hypertension]}
hypothyroidism: {read: 20, right: 20, names: [underactive thyroid]}
inflammatory_bowel_disease: {read: 20, right: 19, names: [IBD], others: [Crohn's disease, ulcerative colitis]}
liver_disease: {read: 20, right: 20, others: [cirrhosis, fatty liver, hepatitis C, liver failure]}
lymphoma: {read: 20, right: 19, others: [Hodgkin lymphoma, non-Hodgkin lymphoma]}
macular_degeneration: {read: 20, right: 19, names: [AMD, ARMD]}
malnutrition: {read: 20, right: 19, names: [protein-calorie malnutrition, protein-energy malnutrition], others: [weight loss, cachexia]}
melanoma: {read: 20, right: 20, names: [malignant melanoma]}
metastatic_cancer: {read: 20, right: 19, names: [metastasis, metastatic solid tumor]}
myocardial_infarction: {read: 20, right: 18, names: [MI, heart attack], others: [acute myocardial infarction, coronary artery disease]}
obesity: {read: 20, right: 20, others: [morbid obesity, overweight]}
pad: {read: 20, right: 20, names: [peripheral vascular disease]}
paralysis: {read: 20, right: 20, others: [hemiplegia, paraplegia, facial paralysis]}
peptic_ulcer: {read: 20, right: 19, names: [PUD], others: [gastric ulcer, duodenal ulcer]}
pneumonia: {read: 20, right: 19, others: [aspiration pneumonia, community-acquired pneumonia]}
poag: {read: 20, right: 20, names: [open angle glaucoma]}
pulmonary_embolism: {read: 20, right: 19, names: [PE, pulmonary thromboembolism]}
rheumatoid_arthritis: {read: 20, right: 18, names: [RA], others: [juvenile idiopathic arthritis]}
schizophrenia: {read: 20, right: 20, others: [psychosis]}
sleep_apnea: {read: 20, right: 18, names: [obstructive sleep apnea, OSA], others: [central sleep apnea]}
stroke: {read: 20, right: 20, names: [CVA, cerebrovascular accident], others: [ischemic stroke, cerebral hemorrhage, transient ischemic attack]}
t2dm: {read: 20, right: 20, names: [type 2 diabetes mellitus, diabetes type 2, T2DM]}
tobacco_use: {read: 20, right: 20, names: [smoking, smoker, tobacco smoking, cigarette smoking, ever smoker, nicotine dependence, tobacco dependence], others: [current smoker]}
valve_disease: {read: 20, right: 20, names: [valvular disease, heart valve disease], others: [aortic stenosis, mitral regurgitation]}
xfs: {read: 20, right: 20, names: [pseudoexfoliation, pseudoexfoliation syndrome, PXF]}
