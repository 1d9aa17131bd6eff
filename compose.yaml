# Four workers that share their sessions through Redis: docker compose up --build
services:
  sentinel:
    build:
      context: .
      args:
        EXTRAS: "[redis]"
    command: ["sentinel-env", "serve", "--workers", "4"]
    environment:
      SENTINEL_REDIS_URL: redis://redis:6379/0
      SENTINEL_API_KEY: ${SENTINEL_API_KEY:-}
    ports:
      - "127.0.0.1:7860:7860"
    read_only: true
    restart: unless-stopped
    depends_on:
      redis:
        condition: service_healthy
  redis:
    image: redis:7-alpine
    # Synced on each write, so that a restart loses no acknowledged step.
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "always"]
    volumes:
      - sessions:/data
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
volumes:
  sessions:
