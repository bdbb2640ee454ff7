"""Each patient has gout from day 0, and is seen from day -1000 to day 1000 unless said otherwise."""

from datetime import date

import pytest

from tests.study.dataset.clinic import FALL, GOUT, OLD_FALL, ULCER, Clinic, cells, dataset, day, lexicon

_ = None
FALLS = f"""\
name: fall
course: acute
concepts: {{fall: {{terms: [mechanical fall]}}}}
codes: {{icd10cm: ["W19.*", "{OLD_FALL}"]}}
history_codes: {{icd10cm: ["{OLD_FALL}"]}}
cohort: {{cases: {{at_least: 1}}}}
"""
# Results by day, time and value; the first, the last and the mean.
TIMED = {
    "times": ([(-9, "19:00", 5), (-9, "08:00", 6), (0, "18:00", 8), (0, "06:00", 9), (1, "23:00", 12)], (6, 8, 7)),
    "one time twice": ([(0, "06:00", 5), (0, "18:00", 7), (0, "18:00", 9)], (5, 8, 7)),
    "a time missing": ([(0, "06:00", 5), (0, "18:00", 6), (0, _, 10)], (7, 7, 7)),
    "a time missing on another day": ([(-9, _, 4), (0, "06:00", 9), (0, "18:00", 8)], (4, 8, 7)),
    "times and a note": ([(0, "06:00", 9), (0, "18:00", 6)], (9, 6, 8)),
}
# An ulcer needs two codes. Its days; as a covariate, and within 90 days; as an outcome, prior, event and days.
ULCERS = {
    "never": ([], (0, 0, 0, 0, 1000)),
    "long before": ([-500, -400], (1, 0, 1, 0, 1000)),
    "on the first day of the window": ([-500, -90], (1, 1, 1, 0, 1000)),
    "a day before the window": ([-500, -91], (1, 0, 1, 0, 1000)),
    "confirmed on the index date": ([-10, 0], (1, 1, 1, 0, 1000)),
    "confirmed a day after": ([-10, 1], (0, 0, 1, 0, 1000)),
    "from the index date": ([0, 50], (0, 0, 1, 0, 1000)),
    "from the day after": ([1, 50], (0, 0, 0, 1, 1)),
    "never confirmed": ([200], (0, 0, 0, 0, 1000)),
    "undated, and later": ([_, 200, 300], (_, _, _, _, _)),
    "undated, and earlier": ([_, -300, -200], (1, _, 1, 0, 1000)),
}
FALLEN = {
    "one episode": ([(FALL, 100), (FALL, 120)], (0, 0, 0, 1, 100)),
    "an episode that goes on": ([(FALL, -5), (FALL, 25), (FALL, 55)], (1, 1, 1, 0, 1000)),
    "a second episode": ([(FALL, -5), (FALL, 26)], (1, 1, 1, 1, 26)),
    "on the index date": ([(FALL, 0)], (1, 1, 1, 0, 1000)),
    "told of before": ([(OLD_FALL, -5)], (1, 0, 1, 0, 1000)),
    "told of after": ([(OLD_FALL, 5)], (0, 0, _, 0, 1000)),
    "told of after, then again": ([(OLD_FALL, 5), (FALL, 300)], (0, 0, _, 1, 300)),
    "followed up": ([(FALL, 5), (OLD_FALL, 300)], (0, 0, 0, 1, 5)),
}
CHARLSON = {
    "no comorbidity": ([], 0),
    "each once": ([("I50.9", -9), ("I50.22", -8), ("I21.4", 0), ("N18.3", -700)], 1 + 1 + 2),
    "diabetes yields": ([("E11.9", -9), ("E11.22", -8)], 2),
    "liver yields": ([("K74.60", -9), ("I85.00", -8)], 3),
    "cancer yields": ([("C50.911", -9), ("C78.00", -8), ("B20", -8)], 6 + 6),
    "skin cancer, and after the index date": ([("C44.91", -9), ("C78.00", 1)], 0),
    "an undated code that matters": ([("I50.9", _)], _),
    "an undated code that does not": ([("I50.9", _), ("I50.9", -1)], 1),
}


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    folder, clinic = tmp_path_factory.mktemp("columns"), Clinic()

    def case(name, codes=(), **more):
        clinic.patient(name, [(GOUT, 0), *codes], **more)

    for name, (days, _expected) in ULCERS.items():
        case(f"ulcer {name}", [(ULCER, each) for each in days])
    for name, (codes, _expected) in (FALLEN | CHARLSON).items():
        case(name, codes)
    case("a note of the past")
    clinic.add("notes", "a note of the past", 40, text="Had a mechanical fall in 2009.")
    case("ninth revision")
    for code in ("093.0", "250.40", "V42.0", "173.31"):
        clinic.add("diagnoses", "ninth revision", -3, code=code, system="icd9cm")
    clinic.patient("only snomed", [(GOUT, 0)], seen=[])
    clinic.add("diagnoses", "only snomed", -50, code="84114007", system="snomed")
    case("died after the last visit", seen=[-1000, 100], died=400)
    case("records after death", [(FALL, 401)], died=400)
    case("fell on the day of death", [(FALL, 400)], died=400)
    case("dead before the index date", died=-1)
    case("last seen at the pharmacy", seen=[-1000])
    clinic.add("medications", "last seen at the pharmacy", 77, name="omeprazole")
    case("a gap", [(FALL, 600)], died=900)
    for first, last in [(-1000, 100), (50, 200), (201, 300), (302, 1000)]:
        clinic.period("a gap", first, last)
    case("not enrolled yet", [(FALL, 600)])
    clinic.period("not enrolled yet", 31, 1000)
    case("enrolled soon after", [(FALL, 600)])
    clinic.period("enrolled soon after", 30, 1000)
    case("an index date of their own", [(ULCER, 5), (ULCER, 10), (FALL, 600)], index_date=day(100))
    clinic.patient("no index date", [(GOUT, _)])
    case("birthday", birth_date=date(1970, 1, 1))
    case("a day short", birth_date=date(1970, 1, 2))
    case("age alone", birth_date=_, age=44)
    for name, when in [("statin inside", -90), ("statin before", -91), ("statin after", 1), ("statin undated", _)]:
        case(name)
        clinic.add("medications", name, when, name="atorvastatin 20 mg")
    case("statin in a note")
    clinic.add("notes", "statin in a note", -3, text="She takes Lipitor at night.")
    case("values")
    for when, value, unit in [(-366, 12, "%"), (-365, 6, "%"), (-9, 53, "mmol/mol"), (0, 8, "%"), (1, 14, "%")]:
        clinic.add("labs", "values", when, code="4548-4", value=value, unit=unit)
    for name, (results, _expected) in TIMED.items():
        case(name)
        for when, time, value in results:
            clinic.add("labs", name, when, code="4548-4", value=value, unit="%", time=time)
    clinic.add("notes", "times and a note", 0, text="HbA1c 9.0% today.")
    (folder / "fall.yaml").write_text(FALLS)
    ulcer, fall = lexicon(folder, "ulcer", ULCER, "cohort: {cases: {at_least: 2}}"), str(folder / "fall.yaml")
    year = {"use": "hba1c", "window": [-365, 0]}
    plan = {
        "cohort": "gout",
        "covariates": {
            "ulcer": {"phenotype": ulcer},
            "new_ulcer": {"phenotype": ulcer, "window": [-90, 0]},
            "fall": {"phenotype": fall},
            "new_fall": {"phenotype": fall, "window": [-90, 0]},
            "charlson": {"score": "charlson"},
            "charlson_before": {"score": "charlson", "window": [-365, -1]},
            "statin": {"use": "statins", "window": [-90, 0]},
            "statin_next": {"use": "statins", "window": [1, 30]},
            **{take: year | {"take": take} for take in ("first", "last", "min", "max", "mean")},
        },
        "outcomes": {"u": {"phenotype": ulcer}, "f": {"phenotype": fall}, "death": {"event": "death"}},
    }
    return dataset(clinic.study(folder, lexicon(folder, "gout", GOUT)), plan)


@pytest.mark.parametrize("name", ULCERS)
def test_a_chronic_condition(frame, name):
    assert cells(frame, f"ulcer {name}", "ulcer", "new_ulcer", "u_prior", "u_event", "u_days") == ULCERS[name][1]


@pytest.mark.parametrize("name", FALLEN)
def test_an_acute_condition(frame, name):
    assert cells(frame, name, "fall", "new_fall", "f_prior", "f_event", "f_days") == FALLEN[name][1]


def test_a_mention_of_the_past_is_no_event(frame):
    assert cells(frame, "a note of the past", "fall", "f_prior", "f_event", "f_days") == (0, 1, 0, 1000)


@pytest.mark.parametrize("name", CHARLSON)
def test_charlson(frame, name):
    assert cells(frame, name, "charlson") == (CHARLSON[name][1],)


@pytest.mark.parametrize("name", TIMED)
def test_the_time_of_day_orders_results(frame, name):
    assert cells(frame, name, "first", "last", "mean") == TIMED[name][1]


def test_charlson_in_other_code_systems(frame):
    assert cells(frame, "ninth revision", "charlson") == (1 + 2 + 2,)
    assert cells(frame, "only snomed", "charlson_before") == (_,)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("died after the last visit", (0, 400, 1, 400)),
        ("records after death", (0, 400, 1, 400)),
        ("fell on the day of death", (1, 400, 1, 400)),
        ("last seen at the pharmacy", (0, 77, 0, 77)),
        ("a gap", (0, 300, 0, 300)),
        ("not enrolled yet", (_, _, _, _)),
        ("enrolled soon after", (1, 600, 0, 1000)),
        ("an index date of their own", (1, 500, 0, 900)),
        ("no index date", (_, _, _, _)),
    ],
)
def test_follow_up(frame, name, expected):
    assert cells(frame, name, "f_event", "f_days", "death_event", "death_days") == expected


def test_the_dead_have_no_index_date(frame):
    assert "dead before the index date" not in set(frame["patient_id"])
    assert cells(frame, "no index date", "index_date", "age", "ulcer", "statin", "charlson") == (_, _, _, _, _)


def test_age(frame):
    assert [cells(frame, name, "age") for name in ("birthday", "a day short", "age alone")] == [(50,), (49,), (44,)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("inside", (1, 0)), ("before", (0, 0)), ("after", (0, 1)), ("undated", (_, _)), ("in a note", (1, 0))],
)
def test_a_drug(frame, name, expected):
    assert cells(frame, f"statin {name}", "statin", "statin_next") == expected


def test_a_measurement(frame):
    assert cells(frame, "values", "first", "last", "min", "max", "mean") == pytest.approx((6, 8, 6, 8, 7), abs=0.001)
    assert cells(frame, "birthday", "last", "mean") == (_, _)


def test_what_the_extract_cannot_decide_is_empty(tmp_path):
    clinic = Clinic()
    clinic.patient("a", [(GOUT, 0)])
    (tmp_path / "graft.yaml").write_text('name: graft\ncodes: {cpt: ["33510"]}\ncohort: {cases: {at_least: 1}}')
    graft = {"phenotype": str(tmp_path / "graft.yaml")}
    plan = {
        "covariates": {"graft": graft, "statin": {"use": "statins"}},
        "outcomes": {"g": graft, "d": {"event": "death"}},
    }
    with pytest.warns(UserWarning, match="is empty in every row"):
        found = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT)).dataset({"cohort": "gout", **plan})
    assert found.iloc[0, 7:].isna().all()


def test_a_study_window_ends_follow_up_and_hides_no_history(tmp_path):
    clinic = Clinic()
    clinic.patient("before", [(GOUT, 0), (ULCER, -500)])
    clinic.patient("after", [(GOUT, 0), (ULCER, 500)])
    study = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT), start="2019-12-01", until="2020-01-31")
    ulcer = {"phenotype": lexicon(tmp_path, "ulcer", ULCER)}
    found = dataset(study, {"cohort": "gout", "covariates": {"ulcer": ulcer}, "outcomes": {"u": ulcer}})
    assert cells(found, "before", "ulcer", "u_prior", "u_event") == (1, _, 0)
    assert cells(found, "after", "ulcer", "u_prior", "u_event", "u_days") == (0, 0, 0, 30)


def test_an_order_counts_for_as_long_as_it_runs(tmp_path):
    # Its first and last day, the day of death, and whether it is taken in the 90 days before and from day 10 to 30.
    orders = {
        "throughout": (-200, 200, _, (1, 1)),
        "into the window": (-200, -90, _, (1, 0)),
        "a day short": (-200, -91, _, (0, 0)),
        "later": (1, 10, _, (0, 1)),
        "past a death": (-200, 200, 5, (1, _)),
    }
    clinic = Clinic()
    for name, (first, last, died, _expected) in orders.items():
        clinic.patient(name, [(GOUT, 0)], died=died)
        clinic.add("medications", name, first, name="atorvastatin", end_date=day(last))
    covariates = {"before": {"use": "statins", "window": [-90, 0]}, "after": {"use": "statins", "window": [10, 30]}}
    found = dataset(
        clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT)), {"cohort": "gout", "covariates": covariates}
    )
    assert {name: cells(found, name, *covariates) for name in orders} == {name: own[3] for name, own in orders.items()}


def test_criteria_on_values_can_be_met_again(tmp_path):
    # The days on which creatinine has doubled overnight; the covariate for 90 days; prior, event and days.
    rises = {
        "once": ([11], (0, 0, 1, 11)),
        "long before": ([-200], (0, 1, 0, 1000)),
        "again before": ([-400, -20], (1, 1, 0, 1000)),
        "again after": ([-200, 201], (0, 1, 1, 201)),
        "one episode": ([-10, 10], (1, 1, 0, 1000)),
    }
    clinic = Clinic()
    for name, (days, _expected) in rises.items():
        clinic.patient(name, [(GOUT, 0), ("N17.9", 500)])
        for when, value in (pair for each in days for pair in ((each - 1, 1), (each, 2))):
            clinic.add("labs", name, when, name="Creatinine", value=value, unit="mg/dL")
    plan = {"covariates": {"lately": {"phenotype": "aki", "window": [-90, 0]}}, "outcomes": {"a": {"phenotype": "aki"}}}
    found = dataset(clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT)), {"cohort": "gout", **plan})
    for name, (_days, expected) in rises.items():
        assert cells(found, name, "lately", "a_prior", "a_event", "a_days") == expected, name
