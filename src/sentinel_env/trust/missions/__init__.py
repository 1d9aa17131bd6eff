"""Missions: the format of users' files, the graph, and the named and generated scenarios."""

from sentinel_env.trust.missions.format import Mission as Mission
from sentinel_env.trust.missions.format import read_mission as read_mission
