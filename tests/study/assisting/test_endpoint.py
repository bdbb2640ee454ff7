"""The guard is a function of the address: no test here makes a connection."""

import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.assisting.endpoint import KEY_VARIABLE, api_key, checked_endpoint


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("http://127.0.0.1:8080/v1", "http://127.0.0.1:8080/v1"),
        (" HTTP://LocalHost:8080/v1/ ", "http://localhost:8080/v1"),
        ("http://[::1]:8080/v1/chat/completions", "http://[::1]:8080/v1"),
        ("https://127.0.0.2/v1", "https://127.0.0.2/v1"),
    ],
)
def test_the_loopback_needs_no_option(typed, url):
    endpoint = checked_endpoint(typed)
    assert (endpoint.url, endpoint.is_loopback, endpoint.is_exposed) == (url, True, False)


@pytest.mark.parametrize(
    "host", ["llm.example", "192.0.2.7", "[2001:db8::1]", "localhost.example", "127.0.0.1.example", "[::ffff:c000:207]"]
)
def test_another_host_must_be_named(host):
    for allowed in (None, "", "*", "example", "other.example"):
        with pytest.raises(UserError, match="not this machine's loopback"):
            checked_endpoint(f"https://{host}/v1", allowed)
    assert not checked_endpoint(f"https://{host}:8443/v1", host.upper()).is_exposed
    assert checked_endpoint(f"http://{host}/v1", host).is_exposed


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "localhost:8080/v1",
        "ftp://localhost/v1",
        "http://localhost:99999/v1",
        "http://ann:secret@localhost/v1",
        "http://localhost:secret@llm.example/v1",
        "http://localhost/v1?key=secret",
        "http://llm.example#secret@localhost",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(typed):
    with pytest.raises(UserError, match="`endpoint=`") as caught:
        checked_endpoint(typed, "llm.example")
    assert "secret" not in str(caught.value)


def test_a_key_that_cannot_be_a_header_is_refused_and_not_repeated(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "sec\nret")
    with pytest.raises(UserError, match=f"^{KEY_VARIABLE} holds a character that no key has. Set it again.$"):
        api_key()
