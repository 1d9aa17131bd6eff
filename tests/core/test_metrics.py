from sentinel_env.authoring import pooling, ratio, weighted_mean

EPISODES = [
    {"hits": 1, "tries": 1, "rate": 1.0, "sometimes": 4, "never": None},
    {"hits": 0, "tries": 3, "rate": 0.0, "sometimes": None, "never": None},
]


def test_a_mean_leaves_out_the_episodes_where_a_metric_does_not_apply():
    pooled = pooling()(EPISODES)
    assert pooled == {"hits": 0.5, "tries": 2, "rate": 0.5, "sometimes": 4, "never": None}


def test_rates_come_from_pooled_counts():
    measures = {
        "rate": weighted_mean("rate", "tries"),
        "doubled": ratio(["hits", "hits"], ["tries"]),
        "undefined": ratio(["hits"], ["never"]),
    }
    assert pooling(measures, means=False)(EPISODES) == {
        "rate": 0.25,
        "doubled": 0.5,
        "undefined": None,
    }
