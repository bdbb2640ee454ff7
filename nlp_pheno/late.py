"""The one place for late imports. These libraries take seconds to load, and most commands need none of them.

Write `late.pandas.read_parquet(...)`: the library loads when that line first runs.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import ftfy as ftfy
    import httpx2 as httpx2
    import matplotlib as matplotlib
    import openai as openai
    import pandas as pandas
    import pint as pint
    import psycopg as psycopg
    import pyreadstat as pyreadstat
    from anyio import from_thread as from_thread
    from distributed import Client as Client
    from matplotlib.backends.backend_svg import FigureCanvasSVG as FigureCanvasSVG
    from matplotlib.figure import Figure as Figure
    from scipy import optimize as optimize
    from scipy import sparse as sparse
    from scipy import special as special
    from scipy import stats as stats
    from sklearn import metrics as metrics
    from sklearn import model_selection as model_selection
    from statsmodels.stats import inter_rater as inter_rater
    from statsmodels.stats import proportion as proportion


def on_first_use(places: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__` (PEP 562), for names that stand for a `module` or a `module:attribute`."""

    @cache
    def load(name: str) -> Any:
        if name not in places:
            raise AttributeError(name)
        return resolve_name(places[name])

    return load


__getattr__ = on_first_use(
    {
        "ftfy": "ftfy",
        "from_thread": "anyio.from_thread:",
        "httpx2": "httpx2",
        "matplotlib": "matplotlib",
        "openai": "openai",
        "pyreadstat": "pyreadstat",
        "pandas": "pandas",
        "pint": "pint",
        "psycopg": "psycopg",
        "Client": "distributed:Client",
        "FigureCanvasSVG": "matplotlib.backends.backend_svg:FigureCanvasSVG",
        "Figure": "matplotlib.figure:Figure",
        "optimize": "scipy.optimize:",
        "sparse": "scipy.sparse:",
        "special": "scipy.special:",
        "stats": "scipy.stats:",
        "metrics": "sklearn.metrics:",
        "model_selection": "sklearn.model_selection:",
        "inter_rater": "statsmodels.stats.inter_rater:",
        "proportion": "statsmodels.stats.proportion:",
    }
)
