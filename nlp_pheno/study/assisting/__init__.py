"""A language model as a second reader: what it is sent, where that may go, and which of its answers count."""

from typing import TYPE_CHECKING

from nlp_pheno.late import on_first_use

if TYPE_CHECKING:
    from nlp_pheno.study.assisting.asking import Settings
    from nlp_pheno.study.assisting.endpoint import checked_endpoint
    from nlp_pheno.study.assisting.run import AssistSummary, assist, preview

__all__ = ["AssistSummary", "Settings", "assist", "checked_endpoint", "preview"]
# Every command loads `Study`, and only `assist` may load the client.
__getattr__ = on_first_use(
    {
        "AssistSummary": "nlp_pheno.study.assisting.run:AssistSummary",
        "Settings": "nlp_pheno.study.assisting.asking:Settings",
        "assist": "nlp_pheno.study.assisting.run:assist",
        "checked_endpoint": "nlp_pheno.study.assisting.endpoint:checked_endpoint",
        "preview": "nlp_pheno.study.assisting.run:preview",
    }
)
