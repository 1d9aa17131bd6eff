# Wording that belongs to no one fault kind. A block holds one template a line.
alerts:
  error_rate:
    train: |
      {service} is answering {value}% of requests with HTTP 500
      HighErrorRate: {service} 5xx ratio is {value}% (threshold 2%)
      {service} is burning its error budget, with {value}% of requests failing
    test: |
      Availability SLO breached on {service}: {value}% of calls fail
      {service}: synthetic checks are red and failures are at {value}%
  latency:
    train: |
      {service} p99 latency is {value} ms (threshold 1000 ms)
      SlowResponses: the slowest 1% of {service} requests take {value} ms
    test: |
      Latency SLO breached on {service}: p99 at {value} ms
      Customers report hangs on {service}; p99 has reached {value} ms

# What a caller logs about a failing dependency. It says nothing of the fault's kind.
symptoms:
  app:
    train: |
      GET {callee}/v1/lookup failed: 503 Service Unavailable req={id}
      call to {callee} timed out after {timeout}ms req={id}
      circuit breaker for {callee} is open after {small} failures in a row
      rpc error: code = Unavailable, target {callee}, 3 attempts req={id}
      upstream {callee} closed the connection before responding req={id}
    test: |
      502 Bad Gateway from {callee} after {slow}ms trace={id}
      context deadline exceeded while waiting for {callee} trace={id}
      retries used up for POST {callee}/v2/query; last status 500
      {callee} has no healthy endpoints; {small} requests failed fast
  database:
    train: |
      query on {callee} failed after {slow}ms req={id}
      OperationalError talking to {callee}; transaction rolled back req={id}
      could not complete a statement on {callee} within {timeout}ms
    test: |
      DataAccessException: {callee} did not answer in {timeout}ms trace={id}
      giving up on {callee} after 3 tries; returning 500 trace={id}
      repository call to {callee} ended in a driver error after {slow}ms

# A fault that names nothing in its logs. Only a metric tells its kind.
vague:
  train: |
    health check timed out after {timeout}ms
    request {id} abandoned after {slow}ms in the accept queue
    watchdog: no progress for {small}s
  test: |
    liveness probe got no answer in {timeout}ms
    backlog of {count} requests; the oldest has waited {slow}ms
    supervisor: worker {pid} is unresponsive

routine:
  app:
    train: |
      GET /v1/{stem}/{count} 200 {fast}ms req={id}
      POST /v1/{stem} 201 {fast}ms req={id}
      GET /healthz 200 {digit}ms
      flushed {count} spans to the collector
      refreshed feature flags, {small} active
    test: |
      method=GET path=/api/{stem} status=200 took={fast}ms trace={id}
      method=PUT path=/api/{stem}/{count} status=204 took={fast}ms trace={id}
      readiness probe ok
      exported {count} metric points
  database:
    train: |
      checkpoint complete: wrote {count} buffers
      automatic vacuum of "{table}" removed {count} tuples
      connection authorized: user=app host={ip}
    test: |
      archived WAL segment 0000{id}
      automatic analyze of "{table}" finished in {fast}ms
      standby is {small} kB behind
  cache:
    train: |
      background save finished in {fast}ms
      expired {count} keys
    test: |
      append-only file rewritten in {fast}ms
      hit ratio 9{digit}% over the last minute

# Harmless, and worded to tempt a keyword search.
warnings:
  train: |
    certificate for {service}.internal expires in {days} days
    disk usage on {volume} is 6{digit}%
    memory at 5{digit}% of limit after cache warm-up
    setting LEGACY_MODE is deprecated and was ignored
    one DNS lookup took {fast}ms
    clock adjusted by {digit}ms
    client {ip} is using a deprecated protocol version
  test: |
    TLS renewal is scheduled in {days} days
    log rotation freed {count}MB on {volume}
    cpu briefly at 7{digit}% during compaction
    service password is due for rotation in {days} days
    idle connection from {ip} closed by the pool
    time source changed, offset {digit}ms

# Errors that have been there all along, and hurt nobody who is paging.
chatter:
  train: |
    failed to export traces: collector queue is full, dropped {count} spans
    client {ip} closed the connection early (broken pipe)
    rejected a malformed request from scanner {ip}
    login failed for an unknown user from {ip}
  test: |
    statsd flush failed; {count} data points discarded
    connection reset by peer {ip} during keep-alive
    unsupported protocol in a probe from {ip}
    audit shipper: skipped {small} oversized records

harmless_changes:
  deploy:
    train: |
      Fix typos in the README and comments
      Add unit tests only
      Update the licence headers
    test: |
      Refresh the API documentation
      Reformat the source; no change in behaviour
      Update CODEOWNERS
  config:
    train: |
      Update the on-call contact label
      Add a cost-centre tag
    test: |
      Rename a dashboard link
      Correct the team name in annotations
  flag:
    train: |
      Show the new help text to staff
    test: |
      Show the seasonal banner in staging

# Slots that take a fresh number each time.
numbers:
  digit: [1, 9]
  small: [5, 40]
  fast: [4, 180]
  count: [100, 999]
  slow: [3000, 9900]
  days: [21, 80]
  load: [18, 45]
  pid: [2000, 32000]
  rows: [4000000, 9000000]

# Slots that keep one number for a whole fault.
constants:
  line: [30, 480]
  drift: [310, 900]
  offset: [100000, 990000]
  holder: [2000, 32000]

method: >-
  A cause comes shortly before its alert. Trouble that began long before the alert, has cleared, or
  began after it is another matter. Follow the errors that began just before the alert from caller
  to dependency, until a service blames only itself. Where logs are missing, the status still has
  the last error. Where errors are vague, look at the metrics. Then read that service's changes.
