"""Scoring a study with Fellegi-Sunter weights."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from nlp_pheno.files import replacing
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import CodeWeights, StoredModel
from nlp_pheno.study.modelling.code_terms import Terms, read_terms
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import Scores
from nlp_pheno.study.population import read_columns

NO_SITE = "(no site)"
IN_REVIEW_BAND = "in the band for review"
_BATCH = 20_000
_TERMS = pa.schema(
    {"patient_id": pa.string(), "baseline": pa.float64(), "threshold": pa.float64()}
    | {"terms": pa.list_(pa.string()), "weights": pa.list_(pa.float64())}
)


def read_sites(inputs: ModelInputs) -> Array:
    sites = read_columns(inputs.folder.patients, texts=["site"])["site"]
    return np.where(sites == "", np.asarray(NO_SITE, dtype=object), sites)


def score_codes(model: StoredModel, parameters: CodeWeights, inputs: ModelInputs) -> Scores:
    """In the study that it was fitted on, each patient gets weights learnt without them. Elsewhere, the pooled ones."""
    terms, sites = read_terms(inputs, parameters.terms), read_sites(inputs)
    private = ModelFiles(inputs.folder).code_weights(model.id)
    own_weights = pq.read_table(private) if private.exists() else None
    by_site = parameters.sites if own_weights is not None else {}
    groups = {site: sites == site for site in by_site}
    baseline, threshold, low, high = np.full((4, len(sites)), np.nan)
    weighted = sparse.csr_array(
        (np.zeros(terms.matrix.nnz), terms.matrix.indices, terms.matrix.indptr), terms.matrix.shape
    )
    for site, members in [("", ~np.any([np.zeros(len(sites), dtype=bool), *groups.values()], axis=0)), *groups.items()]:
        fit = by_site[site] if site else parameters.pooled
        if fit is None:
            continue
        baseline[members], threshold[members] = (
            fit.baseline,
            fit.threshold if model.threshold is None else model.threshold,
        )
        low[members], high[members] = fit.review_band
        for column, patients in (("as_seed", terms.seed_days > 0), ("as_other", terms.seed_days == 0)):
            weights = fit.weights
            if own_weights is not None:
                learnt = own_weights.filter(pc.field("site") == site)
                weights = dict(zip(learnt["term"].to_pylist(), learnt[column].to_pylist(), strict=True))
            cells = np.repeat(members & patients, np.diff(weighted.indptr))
            weighted.data[cells] = np.array([weights.get(name, 0.0) for name in terms.names])[weighted.indices[cells]]

    score = baseline + weighted @ np.ones(weighted.shape[1])
    reason = np.full(len(score), "", dtype=object)
    reason[(score >= low) & (score < high) & parameters.marks_review_band] = IN_REVIEW_BAND
    batches = _term_batches(inputs.population.ids, baseline, threshold, terms, weighted)
    # Sums in another order differ in their last digits, which must not move a patient who sits on the threshold.
    scores = Scores(score, np.full(len(score), np.nan), (score >= threshold - 1e-9).astype(float), reason, batches)
    return scores.without(np.isnan(baseline), "not scored: at this site nobody has a seed code, or everybody does")


def _term_batches(
    ids: Array, baseline: Array, threshold: Array, terms: Terms, weighted: sparse.csr_array
) -> Iterator[pa.RecordBatch]:
    names = pa.array(terms.names, pa.string())
    for start in range(0, len(ids), _BATCH):
        rows = slice(start, start + _BATCH)
        part = weighted[rows]
        part.eliminate_zeros()
        lists = [pa.ListArray.from_arrays(part.indptr, values) for values in (names.take(part.indices), part.data)]
        yield pa.record_batch([ids[rows], baseline[rows], threshold[rows], *lists], schema=_TERMS)


def write_terms(path: Path, batches: Iterable[pa.RecordBatch]) -> None:
    """In small row groups in order of id, so that one patient's terms are found at once."""
    with replacing(path) as partial, pq.ParquetWriter(partial, _TERMS) as writer:
        for batch in batches:
            writer.write_batch(batch)
