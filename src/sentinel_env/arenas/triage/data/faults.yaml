# For each fault kind: its error lines, the changes that can set it off, and its runbook.
# A block holds one template a line. {slots} are filled from estates.yaml and telemetry.yaml.
# `cues` find the runbook from a topic, and let `reference` guess at wording it has never seen.
bad_config:
  cues: [config, setting, environment variable]
  runbook: Errors name a setting and repeat on every start. Compare it with the last good release.
  logs:
    train: |
      startup failed: required environment variable {setting} is not set
      ConfigError: cannot parse {setting}: expected a URL, got ''
      could not build client: {setting} resolves to an empty string
      settings validation failed: 1 error: {setting}: field required
    test: |
      KeyError: '{setting}' while reading /etc/{service}/app.env; refusing to serve
      IllegalArgumentException: Could not resolve placeholder '{setting}'
      envconfig: missing value for key {setting}, exiting with status 78
  config:
    train: |
      Move {setting} to the shared values file
      Remove unused keys from the production overlay
    test: |
      Rename {setting} to match the naming guide
      Split the environment file by region
  deploy:
    train: |
      Read connection settings from the environment
      Replace the settings loader
    test: |
      Stop baking defaults into the image
      Upgrade the Helm chart to the new values layout
code_bug:
  cues: [exception, traceback, panic, crash, bug]
  runbook: The same stack trace appears on ordinary requests, and resources look normal.
  logs:
    train: |
      unhandled NullPointerException at {handler}.apply({handler}.java:{line}) req={id}
      TypeError: Cannot read properties of undefined (reading 'id') at {handler} req={id}
      panic: runtime error: index out of range [0] with length 0 in {handler} req={id}
      AttributeError: 'NoneType' object has no attribute 'total' in {handler} req={id}
    test: |
      ClassCastException: String cannot be cast to Long in {handler}, line {line} trace={id}
      NoMethodError: undefined method 'fetch' for nil in {handler}#call trace={id}
      ZeroDivisionError: division by zero in {handler}, line {line} trace={id}
  deploy:
    train: |
      Refactor {handler} to use the new data model
      Make optional fields lazy in {handler}
    test: |
      Simplify the branching in {handler}
      Merge the two code paths of {handler}
  flag:
    train: |
      Route all traffic through the rewritten {handler}
    test: |
      Take {handler} v2 from 1% to 100%
memory_leak:
  cues: [memory, oom, heap, leak]
  runbook: Memory climbs and does not come back, then the process is killed. A higher limit only buys time.
  logs:
    train: |
      java.lang.OutOfMemoryError: Java heap space in {handler}
      container {service} was OOMKilled (exit code 137), rss at limit
      full GC took {slow}ms and freed {small}MB; old generation still at 99%
      JavaScript heap out of memory: allocation failed in {handler}
    test: |
      kernel: Memory cgroup out of memory: Killed process {pid} ({service})
      MemoryError: unable to allocate {count} KiB in {handler}; resident size has only grown since start
      pod evicted: working set exceeds its limit and is still rising
  deploy:
    train: |
      Keep {table} lookups in an in-process map
      Load {table} in one batch for the sync job
    test: |
      Buffer {table} events before flushing
      Register a listener for each request in {handler}
  config:
    train: |
      Set the local cache's max_entries to unlimited
    test: |
      Turn off expiry of in-process sessions
cpu_saturation:
  cues: [cpu, throttl, load average, saturat]
  runbook: CPU sits near 100% and work queues up, while memory and connections stay flat.
  logs:
    train: |
      cpu throttled in 9{digit}% of periods; shedding request {id}
      event loop blocked for {slow}ms, all cores busy
      load average {load} on 4 cores; run queue keeps growing
      request {id} dropped: every worker is compute-bound in {handler}
    test: |
      cgroup cpu.stat: nr_throttled up by {count} in 10s; deadline missed
      scheduler latency {slow}ms with 0% idle processor time
      admission control: processor utilisation 9{digit}%, rejecting trace={id}
  deploy:
    train: |
      Validate every payload with the full regex set
      Raise the bcrypt cost from 10 to 15
    test: |
      Compress responses at level 9
      Recompute rankings on each request in {handler}
  flag:
    train: |
      Turn on inline image resizing for everyone
    test: |
      Turn on per-request profiling in production
expired_certificate:
  cues: [certificate, tls, ssl, x509]
  runbook: Handshakes all start failing at one moment. A warning of a future expiry is not this.
  logs:
    train: |
      TLS handshake error from {ip}: x509: certificate has expired
      SSLHandshakeException: validity check failed for CN={service}.internal
      peer {ip} sent alert 45 (certificate_expired) for our server cert
      mTLS listener: leaf for {service}.internal is past its notAfter date
    test: |
      SSL_do_handshake() failed: sslv3 alert certificate expired, client {ip}
      CERT_HAS_EXPIRED on the chain served from /etc/tls/{service}.pem
      sidecar: workload identity SVID lapsed and was not reissued; closing {ip}
revoked_credentials:
  cues: [credential, password, api key, unauthorized, secret]
  runbook: A vendor or vault refuses the service's own key on every call. One user's bad login is not this.
  logs:
    train: |
      {vendor} answered 401 Unauthorized: API key has been revoked
      InvalidAccessKeyId: the access key of {service} does not exist in our records
      vault: permission denied; the lease on our secret was withdrawn
      OAuth token request to {vendor} failed: invalid_client
    test: |
      {vendor} rejected our service account: key disabled by an administrator
      SASL authentication failed for principal {service}: password no longer valid
      403 from {vendor}: this signing secret was retired
dns_failure:
  cues: [dns, resolv, no such host, nxdomain]
  runbook: Lookups fail for hosts that are up, and connections by address still work.
  logs:
    train: |
      dial tcp: lookup api.{vendor}.example on 10.96.0.10:53: no such host
      UnknownHostException: api.{vendor}.example: Temporary failure in name resolution
      getaddrinfo EAI_AGAIN api.{vendor}.example
      resolver returned SERVFAIL for all {small} queries in the last second
    test: |
      gaierror: [Errno -2] Name or service not known: 'api.{vendor}.example'
      curl: (6) Could not resolve host: api.{vendor}.example
      read udp {ip}->10.96.0.10:53: i/o timeout; no A record obtained
  config:
    train: |
      Point resolv.conf at the node-local cache
    test: |
      Change the pod's dnsPolicy and search domains
quota_exceeded:
  cues: [quota, rate limit, too many requests, "429"]
  runbook: A vendor answers 429 or names a spent allowance. Retrying makes it worse.
  logs:
    train: |
      {vendor} answered 429 Too Many Requests; retry after {count}s
      RESOURCE_EXHAUSTED: daily quota for {vendor} is used up
      ThrottlingException from {vendor}: rate exceeded for this account
      {vendor} call refused: X-RateLimit-Remaining is 0
    test: |
      {vendor}: plan allowance spent, calls are blocked until the period resets
      OVER_QUERY_LIMIT returned by {vendor} trace={id}
      usage cap reached at {vendor}; {count} calls turned away
  flag:
    train: |
      Call {vendor} on every page view
    test: |
      Bypass the cache in front of {vendor}
clock_skew:
  cues: [clock, ntp, skew, in the future]
  runbook: Fresh tokens and signatures look early or late, on one service's hosts only.
  logs:
    train: |
      JWT rejected: token used before issued (iat is {drift}s ahead of local time)
      RequestTimeTooSkewed: request time differs from the server's by {drift}s
      chronyd: system clock wrong by {drift} seconds, no reachable source
      refusing to generate id: clock moved backwards by {drift}s
    test: |
      webhook signature refused: its timestamp is {drift}s in the future
      Kerberos error 37: host time is {drift}s away from the KDC
      lease check failed: wall time is {drift}s behind all peers
  config:
    train: |
      Replace the NTP server list
    test: |
      Block outbound UDP 123 in the host firewall
poison_message:
  cues: [poison, deserializ, offset, redeliver]
  runbook: A consumer fails on one offset again and again, and everything behind it waits.
  logs:
    train: |
      cannot deserialize record at {table}-events/3 offset {offset}; seeking back to retry
      message {offset} redelivered {count} times: unexpected end of JSON input
      consumer stuck on offset {offset}: unknown magic byte; lag {count}
      nack and requeue of delivery {offset}: payload fails its schema again
    test: |
      InvalidProtocolBufferException on entry {offset}; partition cannot advance
      job {offset} is back at the head of the queue after failing to decode, {count} waiting
      batch aborted by the same malformed event (sequence {offset}); checkpoint unchanged
disk_full:
  cues: [disk, no space, enospc, volume]
  runbook: Writes fail and reads still work. Clear old logs or grow the volume; never delete live data.
  logs:
    train: |
      write {volume}/{id}.tmp: no space left on device
      ENOSPC while appending to {volume}/current.log
      volume {volume} is 100% used; switching to read-only
      could not extend file in {volume}: 0 bytes available
    test: |
      fsync of {volume}/{id}.seg failed with errno 28
      filesystem at {volume} has no free blocks; write refused
      cannot create temporary file under {volume}: storage is at capacity
  config:
    train: |
      Set the log level to TRACE, with full payloads
    test: |
      Turn off rotation and cleanup under {volume}
pool_exhausted:
  cues: [pool, too many clients, connection slots, max_connections]
  runbook: Connections sit at their limit and new clients are refused. Look for a long query that holds them.
  logs:
    train: |
      sorry, too many clients already; most sessions belong to {client}
      remaining connection slots are reserved; refused {ip}
      pooler: no free server connection after {slow}ms; {client} is still running its query on {table}
      connection pool at its limit with {count} clients waiting
    test: |
      no more connections allowed (max_client_conn); turned away {ip}
      every backend is checked out, mostly by {client}; {count} logins queued
      query_wait_timeout: {ip} got no session in {slow}ms
  config:
    train: |
      Lower max_connections to save memory
    test: |
      Switch the pooler from transaction mode to session mode
lock_contention:
  cues: [deadlock, lock wait, lock timeout, locks]
  runbook: Many statements wait on one transaction, while CPU is idle and connections are free.
  logs:
    train: |
      canceling statement due to lock timeout on {table}; held by pid {holder}
      process {pid} gave up waiting for ShareLock on {table} after {slow}ms
      deadlock detected: process {pid} is blocked by process {holder}
      could not obtain lock on relation "{table}"
    test: |
      UPDATE {table} aborted after {slow}ms behind open transaction {holder}
      {count} statements queued behind an AccessExclusiveLock on {table}
      row in {table} is held FOR UPDATE by session {holder}; wait abandoned
  deploy:
    train: |
      Migration: add a NOT NULL column to {table}
    test: |
      Migration: backfill {table} in one transaction
missing_index:
  cues: [index, seq scan, full table, slow query]
  runbook: One query reads a whole table to return a few rows. Check its plan.
  logs:
    train: |
      statement timeout after {slow}ms; plan: Seq Scan on {table}, {rows} rows removed by filter
      query canceled: examined {rows} rows of {table} to return {digit}
      slow query killed after {slow}ms: no usable index for the filter on {table}
      full table scan of {table} ran past its {slow}ms limit
    test: |
      SELECT on {table} timed out; EXPLAIN shows type=ALL, key=NULL, rows={rows}
      lookup by reference read every page of {table} ({slow}ms) and was aborted
      Parallel Seq Scan over {rows} rows of {table} hit the time limit
  deploy:
    train: |
      Migration: drop indexes on {table} that look unused
    test: |
      Migration: rebuild {table} with a new primary key
