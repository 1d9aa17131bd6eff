# A worked incident for the triage arena. Try it with:
#   sentinel-env play --env triage --data examples/triage_incident.yaml
# To keep several in one file, list them under `incidents:`, each with its own id.
format_version: 1
id: thumbnails-disk-full

alert:
  service: photo-web
  time: "09:41:00"
  summary: 31% of uploads to photo-web are failing

services:
  photo-web:
  upload-api:
  thumbnailer:
    health: unhealthy
    status: 1 of 3 replicas ready, up 14m
  search-api:
  photos-db:
    role: database

dependencies:
  photo-web: [upload-api, search-api]
  upload-api: [thumbnailer, photos-db]
  search-api: [photos-db]

# Paste lines as "TIME LEVEL message". An indented line continues the one above.
logs:
  photo-web: |
    08:52:10 ERROR suggestions from search-api timed out; showing none
    09:12:44 INFO GET /albums 200 38ms
    09:37:31 ERROR POST /photos: upload-api answered 502
    09:39:02 ERROR suggestions from search-api timed out; showing none
    09:44:15 ERROR POST /photos: upload-api answered 502
  upload-api: |
    09:20:03 INFO stored original 7c1e.jpg in 212ms
    09:37:05 ERROR resize job failed: thumbnailer answered 500
    09:43:50 ERROR resize job failed: thumbnailer answered 500
  thumbnailer: |
    09:32:20 INFO reloaded settings: keep_intermediates=true
    09:35:12 WARN scratch directory is 91% full
    09:36:48 ERROR OSError: [Errno 28] No space left on device: '/scratch/7d02.tiff'
      at resize.py line 88, in write_intermediate
    09:44:02 ERROR OSError: [Errno 28] No space left on device: '/scratch/81bb.tiff'
  search-api: |
    08:51:58 ERROR suggestion model took 2100ms, over its 2000ms budget
    09:38:59 ERROR suggestion model took 2340ms, over its 2000ms budget

metrics:
  photo-web:
    error_rate: {"09:25": 0.3, "09:30": 0.4, "09:35": 0.3, "09:40": 31, "09:45": 34}
  thumbnailer:
    error_rate: {"09:25": 0, "09:30": 0, "09:35": 0.1, "09:40": 88, "09:45": 97}
    memory: {"09:25": 41, "09:30": 42, "09:35": 41, "09:40": 40, "09:45": 41}

changes:
  - {time: "09:32:05", service: thumbnailer, kind: config, summary: Keep intermediate files}
  - {time: "09:38:30", service: photo-web, kind: deploy, summary: "v8.3.0: New album grid"}

answer:
  service: thumbnailer
  fault: disk_full
  remedy: revert_config
  evidence:
    logs: [No space left on device]

best_calls: 4
