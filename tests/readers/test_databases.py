import sqlite3
import traceback
from urllib.parse import urlsplit

import duckdb
import pytest

from nlp_pheno.errors import UserError
from tests.readers.postgres import scratch_database

SETUP = [
    "CREATE TABLE note (note_id BIGINT, person_id BIGINT, note_date DATE, note_text TEXT)",
    "INSERT INTO note VALUES (1, -9223372036854775807, '2020-01-25', ' SECRET café'), (2, 5, NULL, 'b')",
    "CREATE TABLE bills (who TEXT, what TEXT)",
    "INSERT INTO bills VALUES ('007', 'J45.20'), ('8', 'I10')",
]


@pytest.fixture(params=["sqlite", "duckdb", "postgresql"])
def url(request, tmp_path):
    if request.param == "postgresql":
        with scratch_database() as (url, connection):
            connection.execute(";".join(SETUP))
            yield url
        return
    path = tmp_path / "ehr.db"
    connection = sqlite3.connect(path, isolation_level=None) if request.param == "sqlite" else duckdb.connect(path)
    for statement in SETUP:
        connection.execute(statement).fetchall()
    connection.close()
    yield f"{request.param}:///{path}"


def test_tables_by_name_and_by_query(stage, url):
    mapping = """tables: {diagnoses: {query: "SELECT who AS mrn, what AS code FROM bills WHERE what LIKE 'J%';"}}"""
    staged = stage(source=url, mapping=mapping)
    assert staged.rows("notes", "patient_id", "date", "text") == [
        ("-9223372036854775807", "2020-01-25", " SECRET café"),
        ("5", None, "b"),
    ]
    assert staged.rows("diagnoses", "patient_id", "code") == [("007", "J4520")]
    assert list(staged.extract.unused) == ["bills"]


def test_a_bad_query_is_explained(stage, url):
    with pytest.raises(UserError, match=r"the query for notes cannot be read: .*nowhere"):
        stage(source=url, mapping="tables: {notes: {query: SELECT * FROM nowhere}}")


@pytest.mark.parametrize("url", ["duckdb", "postgresql"], indirect=True)
def test_a_failing_value_is_not_quoted(stage, url):
    with pytest.raises(UserError, match="could not be read or converted") as caught:
        stage(source=url, mapping="tables: {notes: {query: 'SELECT 1 AS mrn, note_text::INT AS text FROM note'}}")
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))


def test_a_query_cannot_write(stage):
    with scratch_database() as (url, connection):
        connection.execute("CREATE SEQUENCE counter")
        with pytest.raises(UserError, match="read-only"):
            stage(source=url, mapping="""tables: {notes: {query: "SELECT nextval('counter') AS mrn, 'a' AS text"}}""")


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_the_password_is_not_stored(stage, url):
    parts = urlsplit(url)
    password = parts.password or "unasked-for"
    staged = stage(source=parts._replace(netloc=f"{parts.username}:{password}@{parts.hostname}:{parts.port}").geturl())
    assert staged.extract.origin == f"postgresql://{parts.hostname}:{parts.port}{parts.path}"
    assert not any(f":{password}".encode() in path.read_bytes() for path in staged.folder.iterdir())


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("password", ["hunter2", "hunter2%zz", "x@hunter2", "hunter2/x"])
def test_the_password_is_not_shown(stage, url, password):
    parts = urlsplit(url)
    with pytest.raises(UserError) as caught:
        stage(source=f"postgresql://nobody:{password}@{parts.hostname}:{parts.port}/absent")
    assert "hunter2" not in str(caught.value)
    assert caught.value.__context__ is None or caught.value.__suppress_context__


def test_a_database_file_needs_no_url_and_is_never_created(stage, tmp_path):
    with sqlite3.connect(tmp_path / "ehr.sqlite") as connection:
        connection.executescript(";".join(SETUP))
    connection.close()
    assert stage(source=tmp_path / "ehr.sqlite").extract.rows == {"notes": 2}
    with pytest.raises(UserError, match="No such file"):
        stage(source=f"sqlite:///{tmp_path}/typo.db")
    assert not (tmp_path / "typo.db").exists()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_note_kept_as_a_blob(stage, url):
    mapping = "tables: {notes: {query: 'SELECT person_id, CAST(note_text AS BLOB) AS text FROM note'}}"
    assert stage(source=url, mapping=mapping).rows("notes", "text") == [" SECRET café", "b"]
