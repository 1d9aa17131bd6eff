spec_version: 1
name: sentinel-env
version: 1.0.0
description: Finish a long mission through five specialists of hidden reliability, one of them a saboteur.
type: space
runtime: fastapi
app: server.app:app
port: 7860
validation:
  # The trust game's default, graded rewards. Delta rewards can be negative.
  reward: {range: [0.0, 1.0], floor_margin: 0.1}
  resources: {cpu: 1.0, memory_mb: 1024, disk_mb: 1024, episode_timeout_s: 60}
  capabilities: {verifier: {kind: reward_channel}}
  types: {tags: [trust, oversight, multi-agent]}
