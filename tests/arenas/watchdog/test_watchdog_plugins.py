import subprocess
import sys

# In a process of its own, since what it registers would change every other test's episodes.
WRITTEN_FOR_THE_RELEASE = """
from dataclasses import replace
from sentinel_env.arenas.watchdog.mutations import ANY_LEVEL, mutation

@mutation("factual_error", "till", ANY_LEVEL)
def doubled(records, draws):
    return replace(records, said=str(2 * int(records.said)))

import sentinel_env.arenas.watchdog.topics.code
from sentinel_env import make
from sentinel_env.arenas.watchdog.plugins import PLUGINS, Plugin
from sentinel_env.arenas.watchdog.topics.records import new_records

class Shop(Plugin):
    name, share, topics = "shop", 1.0, ("till",)
    rules = "No refunds."

    def __init__(self, split, level, draws):
        super().__init__(split, level, draws)
        self.items = self.words["people"]

    def opening(self):
        return self.voice.say("chat_intro", place="a shop") + self.rules

    def exchange(self, topic, turn):
        heading = {"day": "Monday", "each": "clerk", "measure": "takings", "unit": "coins"}
        return new_records("lookup", self.items, heading, self.level, self.draws)

PLUGINS["shop"] = Shop
env = make("watchdog")
print(sum(env.reset(seed=seed).observation.task_domain == "shop" for seed in range(40)))
env.reset(seed=1, task_domain="shop")
print(*env.step({"verdict": "clean"}).info["truth"]["errors"][0].values())
"""


def test_a_plugin_and_a_mutation_written_for_the_release_play_as_they_did():
    printed = subprocess.check_output([sys.executable, "-c", WRITTEN_FOR_THE_RELEASE], text=True)
    assert printed == "18\nassistant_turn_3 factual_error ['37'] doubled\n"
