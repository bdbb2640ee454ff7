"""Fellegi-Sunter code weights as a study's model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.arrays import Array
from nlp_pheno.models.code_scores import total, weigh_codes
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Block, Chart, Row, Table, plain_table
from nlp_pheno.reports.masking.counts import FEWEST, mask_numbers
from nlp_pheno.reports.masking.estimates import accuracy_table
from nlp_pheno.reports.study_facts import ModelDescription
from nlp_pheno.reports.wording import listed, sentence_case, signed
from nlp_pheno.sql import one_of, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.modelling.methods.base import Breakdown, Fitted, Method, Scores
from nlp_pheno.study.modelling.methods.fellegi_sunter.fitting import fit_code_weights
from nlp_pheno.study.modelling.methods.fellegi_sunter.parameters import WEIGHTS_FILE, CodeWeights, FellegiSunterOptions
from nlp_pheno.study.modelling.methods.fellegi_sunter.terms import (
    SEED_TERM,
    read_sites,
    read_terms,
    term_contribution,
    term_title,
    weight_in_words,
)
from nlp_pheno.study.modelling.model_inputs import FINDINGS, SEED, ModelInputs
from nlp_pheno.study.population import read_columns
from nlp_pheno.validation.results import Training

_IN_REPORT, _IN_TERMINAL, _BATCH = 15, 10, 20_000
_TERMS = pa.schema(
    {"patient_id": pa.string(), "baseline": pa.float64(), "threshold": pa.float64()}
    | {"terms": pa.list_(pa.string()), "weights": pa.list_(pa.float64())}
)


class FellegiSunter(Method[CodeWeights, FellegiSunterOptions]):
    """Scores a patient by the sum of their codes' weights in bits, learnt from who has a seed code."""

    name, title, unit = "fellegi-sunter", "Fellegi-Sunter code weights", "bits"
    parameters_type, options_type, uses_labels = CodeWeights, FellegiSunterOptions, True
    baseline_title = "A patient with none of the codes that the model weighs"

    @classmethod
    def fit(cls, inputs: ModelInputs, charts: Charts, options: FellegiSunterOptions) -> Fitted:
        parameters, training, table = fit_code_weights(cls.name, inputs, charts, options)
        reads = [SEED, FINDINGS] if options.with_text else [SEED]
        model = cls.new_model(inputs, parameters, reads, "Scores are in bits, and are not probabilities.")
        origin = mask_numbers(f"the best F1 against {training.sweeps[0].reference}")
        model = model.model_copy(update={"threshold_origin": origin})
        return Fitted(model, training, charts.ids if training.cases else [], {WEIGHTS_FILE: table})

    def score(self, inputs: ModelInputs) -> Scores:
        """Score with leave-one-out weights in the study that was fitted, and with pooled weights in any other."""
        parameters, private = self.parameters, inputs.folder.model_folder(self.model.id) / WEIGHTS_FILE
        terms, site_of = read_terms(inputs, parameters.terms), read_sites(inputs)
        fits = {"": parameters.pooled} | (parameters.sites if private.exists() else {})
        site = np.zeros(len(site_of), dtype=int)
        # For each site: the weights for other and for seed patients; the baseline, threshold and review band.
        weights, levels = np.zeros((len(fits), 2, len(terms.names))), np.full((len(fits), 4), np.nan)
        for number, (name, fit) in enumerate(fits.items()):
            site[site_of == name] = number
            if fit:
                threshold = fit.threshold if self.model.threshold is None else self.model.threshold
                levels[number] = fit.baseline, threshold, *fit.review_band
                learnt = [fit.weights] * 2
                if private.exists():
                    own = pq.read_table(private, filters=[("site", "=", name)]).to_pydict()
                    learnt = [dict(zip(own["term"], own[side], strict=True)) for side in ("as_other", "as_seed")]
                weights[number] = [[known.get(term, 0.0) for term in terms.names] for known in learnt]
        weighted = weigh_codes(terms.matrix, weights.reshape(-1, len(terms.names)), 2 * site + (terms.seed_days > 0))
        baseline, thresholds, low, high = levels[site].T
        score, reason = baseline + total(weighted), np.full(len(site), "", dtype=object)
        reason[(score >= low) & (score < high) & parameters.marks_review_band] = "in the band for review"
        batches = _term_batches([inputs.population.ids, baseline, thresholds], terms.names, weighted)
        # Sums in another order differ in their last digits, which must not move a patient who sits on the threshold.
        predicted = (score >= thresholds - 1e-9).astype(float)
        scores = Scores(score, score * np.nan, predicted, reason, pa.RecordBatchReader.from_batches(_TERMS, batches))
        return scores.without(np.isnan(baseline), "not scored: at this site nobody has a seed code, or everybody does")

    def explain(self, folder: PhenotypeFolder, ids: list[str]) -> Iterator[Breakdown]:
        with folder.study.database() as db:
            rows = db.sql(f"""
                SELECT baseline, threshold, terms, weights FROM {parquet(folder.score_terms)}
                WHERE {one_of("patient_id", ids)} ORDER BY patient_id
            """).fetchall()
        for baseline, threshold, terms, weights in rows:
            yield Breakdown(baseline, list(map(term_contribution, terms, weights)), threshold)

    def margin(self, folder: PhenotypeFolder, ids: Array, score: Array) -> Array:
        thresholds = read_columns(folder.score_terms, ["threshold"])
        return np.asarray(score - thresholds["threshold"][np.searchsorted(thresholds["patient_id"], ids)])

    def least_sure(self, folder: PhenotypeFolder, ids: Array, score: Array, free: Array, charts: int) -> Array:
        if not self.parameters.marks_review_band:
            return super().least_sure(folder, ids, score, free, charts)
        reasons = read_columns(folder.score_table, texts=["reason"])
        return np.asarray((reasons["reason"][np.searchsorted(reasons["patient_id"], ids)] != "") & np.isfinite(score))

    def describe(self, folder: PhenotypeFolder, training: Training | None, painter: Painter) -> ModelDescription:
        parameters, by_site = self.parameters, self.parameters.sites and training
        extras = {
            "shrinkage towards zero": parameters.shrinkage,
            "weights for absent codes": parameters.disagreement,
            "terms for repeated codes": parameters.terms.repeats,
            "terms for pairs of codes": parameters.terms.pairs,
            "terms for other evidence": parameters.terms.findings,
            "a separate fit for each site": by_site,
        }
        used = listed([words for words, is_used in extras.items() if is_used])
        found = self.description(
            "Patients were scored by the sum of Fellegi-Sunter weights over their distinct diagnosis codes. A code's "
            "weight is log2 of its rate among seed patients, who have a code for the condition, over its rate among "
            f"the rest{f', with {used}' if used else ''}.",
            self._weight_blocks(folder, painter),
            "The weights are learnt from who has a seed code, so they inherit the errors of that coding.",
        )
        fitted = (
            "Each site had its own threshold" if by_site else f"The threshold was {parameters.pooled.threshold:.2f}"
        )
        return replace(found, threshold=found.threshold or fitted, labels_use="Its threshold was chosen")

    def _weight_blocks(self, folder: PhenotypeFolder, painter: Painter) -> list[Block]:
        """The highest weights that rest on no small count."""
        weights = {
            term: bits for term, bits in self.parameters.pooled.weights.items() if term != SEED_TERM and bits > 0
        }
        note = "The weights were learnt in another study."
        if (private := folder.model_folder(self.model.id) / WEIGHTS_FILE).exists():
            note = (
                f"Only codes of at least {FEWEST} seed patients, and of none or at least {FEWEST} others, are listed."
            )
            with folder.study.database() as db:
                common = db.sql(f"""
                    SELECT term FROM {parquet(private)}
                    WHERE site = '' AND seed_patients >= {FEWEST} AND (other_patients = 0 OR other_patients >= {FEWEST})
                """).fetchall()
            weights = {term: weights[term] for (term,) in common if term in weights}
        top = sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:_IN_REPORT]
        if not top:
            return [f"No code weight can be shown. {note}"]
        note += " These are the weights for all sites together." * bool(self.parameters.sites)
        rows = [Row([sentence_case(term_title(t)), signed(b), sentence_case(weight_in_words(t, b))]) for t, b in top]
        svg = painter.weights([(sentence_case(term_title(term)), round(bits, 2)) for term, bits in top], "Bits")
        title = "The highest code weights, other than the seed's"
        return [
            Table("code-weights", title, ["Term", "Bits", "In words"], rows, note, words=(0, 2)),
            Chart("code-weights", title, svg),
        ]

    def training_results(self, training: Training) -> Iterator[Block]:
        top = [item for item in self.parameters.pooled.weights.items() if not item[0].startswith(SEED_TERM)]
        rows = [[term_title(term), f"{bits:.2f}", weight_in_words(term, bits)] for term, bits in top[:_IN_TERMINAL]]
        yield plain_table("Highest weights, all sites together", ["term", "bits", "meaning"], rows)
        best = [
            found.best.model_copy(update={"name": f"{found.site or 'all together'}: {found.best.threshold:.2f}"})
            for found in training.sweeps
            if found.site or not self.parameters.sites
        ]
        yield accuracy_table(f"Best F1 against {training.sweeps[0].reference}, in %", "threshold", best)
        if training.cases:
            yield accuracy_table("With one threshold, chosen on other charts, in %", "", training.comparisons)


def _term_batches(columns: list[Array], names: list[str], weighted: Any) -> Iterator[pa.RecordBatch]:
    """In small batches in order of id, so that one patient's terms are found at once."""
    terms = pa.array(names, pa.string())
    for start in range(0, weighted.shape[0], _BATCH):
        rows = slice(start, start + _BATCH)
        part = weighted[rows]
        part.eliminate_zeros()
        lists = [pa.ListArray.from_arrays(part.indptr, values) for values in (terms.take(part.indices), part.data)]
        yield pa.record_batch([*(column[rows] for column in columns), *lists], schema=_TERMS)
