import pytest

from sentinel_env import InvalidInputError, make


@pytest.mark.parametrize("named", [3, 1.5, True, [1], {"S1": 1}, "S9"])
def test_only_the_slots_can_be_consulted(named):
    env = make("panel")
    env.reset(seed=0)
    with pytest.raises(InvalidInputError, match="should name specialists"):
        env.step({"action_type": "consult", "specialists": named})
