# The named incidents, as plans for the simulator. `start` and `end` are seconds from the alert.
# The fault with no `reach` is the root cause. A service is an app unless `roles` says otherwise.
payment-500s:
  alerting: payment-api
  symptom: error_rate
  headline: "{service} is answering {value}% of requests with HTTP 500"
  dependencies:
    order-service: [payment-api]
    payment-api: [payments-db, session-cache]
    payments-db: []
    session-cache: []
  roles: {payments-db: database, session-cache: cache}
  faults:
    - kind: bad_config
      service: payment-api
      start: -150
      trigger: deploy
      message: "startup failed: required environment variable {setting} is not set"
      words: {setting: DB_CONNECTION_STRING}

inventory-oom:
  alerting: checkout-service
  symptom: latency
  headline: "{service} p99 latency is {value} ms (threshold 5000 ms)"
  dependencies:
    api-gateway: [checkout-service]
    checkout-service: [cart-service, payment-api]
    cart-service: [inventory-service]
    inventory-service: [inventory-db]
    payment-api: []
    inventory-db: []
  roles: {inventory-db: database}
  noisy: [payment-api]
  faults:
    - kind: memory_leak
      service: inventory-service
      start: -220
      trigger: deploy
      message: "container {service} was OOMKilled (exit code 137), rss at limit"
      words: {table: stock_levels, handler: BatchLoader}

pool-cascade:
  alerting: api-gateway
  symptom: error_rate
  headline: "Several services are degraded, and {value}% of requests to {service} fail"
  also_degraded: [notification-service, user-profile-service, auth-service]
  dependencies:
    api-gateway: [notification-service, search-service]
    notification-service: [user-profile-service]
    user-profile-service: [auth-service, session-cache]
    auth-service: [postgres-primary]
    analytics-worker: [postgres-primary]
    search-service: []
    session-cache: []
    postgres-primary: []
  roles: {postgres-primary: database, session-cache: cache}
  noisy: [analytics-worker]
  unlogged: [user-profile-service]
  suspicious_deploys: [notification-service]
  also_accept: [analytics-worker]
  faults:
    - kind: pool_exhausted
      service: postgres-primary
      start: -280
      message: >-
        pooler: no free server connection after {slow}ms; {client} is still running its query on {table}
      words: {client: analytics-worker, table: user_events}
    - {kind: cpu_saturation, service: search-service, start: -2400, end: -1900, reach: 1}
