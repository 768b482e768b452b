from tests.flows.conftest import db, refresh  # noqa: F401
