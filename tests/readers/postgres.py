"""A database of its own for each test, on the server that NLP_PHENO_TEST_POSTGRES names."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest


@contextmanager
def scratch_database():
    """Yields its URL and a connection to it."""
    server = os.environ.get("NLP_PHENO_TEST_POSTGRES") or pytest.skip("NLP_PHENO_TEST_POSTGRES is not set")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    url = urlsplit(server)._replace(path=f"/{name}").geturl()
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        try:
            with psycopg.connect(url, autocommit=True) as connection:
                yield url, connection
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
