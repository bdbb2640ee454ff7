"""`nlp_pheno.Study`: what the commands do, from Python. The commands call it too."""

from nlp_pheno.study.api.study import Study

__all__ = ["Study"]
