"""The released names that need the openenv extra."""

import pytest

from support import release
from support.servers import ROOT


@pytest.mark.parametrize("module", release.NEED_OPENENV)
def test_released_names_take_the_same_arguments(module, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    assert release.broken_names(module) == []
