# What the alerting service and the relays log where faults overlap. One template a line.
id:
  train: req={id}
  test: trace={id}

# The alerting service's line for a request, which alone gives its retries.
answered:
  train: |
    slow request {request} needed {retries} in all; it called {calls}
    {request} was answered after {retries}, having called {calls}
    {request} took {retries} to finish; it made calls to {calls}
  test: |
    {request} completed with {retries} over its calls to {calls}
    latency budget missed by {request}: {retries} in total, after calling {calls}
    {request} returned late, with {retries}; it depended on {calls}

relayed:
  train: |
    slow request {request} called {calls}
    handled {request} late, after calling {calls}
    {request} ran long; it made calls to {calls}
  test: |
    slow span for {request} closed after calls to {calls}
    {request} overran its budget; it went on to {calls}
    {request} returned late; it depended on {calls}

# The onset is in the text, so that the order of lines says nothing of it.
failing:
  train: |
    {callee} has been failing its health checks since {since}
    health sweep: {callee} has been unhealthy since {since}
  test: |
    probes of {callee} have been failing since {since}
    {callee} is still marked as faulty; its first failed probe was at {since}

method: >-
  Read the alerting service's log at severity warn, and that of each relay that it leads to. Join
  each request's lines by their ids. Its retries count the harmful faults among the services that
  it called. The cause is the harmful fault that began last before the alert. Read that service's
  errors, its metrics if those are vague, and its changes.
