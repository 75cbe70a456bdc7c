# Put E1BRIEF_WORKSPACE and E1BRIEF_TOKEN in .env, as docs/deployment.md shows, and run: docker compose up -d
name: e1brief

x-part: &part
  image: e1brief
  # The watcher alone builds the image: services that all build one tag race each other.
  pull_policy: never
  # The owner of the workspace folder, so that the briefs are that user's files.
  user: "${E1BRIEF_UID:-1000}:${E1BRIEF_GID:-1000}"
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # In a container, 127.0.0.1 is the container. A model on the host has this name.
  extra_hosts: ["host.docker.internal:host-gateway"]
  env_file:
    - path: .env
      required: false
  environment:
    E1BRIEF_BROKER_URL: redis://redis:6379/0
    E1BRIEF_DATABASE_URL: ${E1BRIEF_DATABASE_URL:-sqlite:////ledger/ledger.db}
    E1BRIEF_PUBLIC_URL: ${E1BRIEF_PUBLIC_URL:-http://127.0.0.1:8731}
    E1BRIEF_TOKEN: ${E1BRIEF_TOKEN:?set E1BRIEF_TOKEN to a long random word, which the web page will ask for}
  volumes:
    - type: bind
      source: ${E1BRIEF_WORKSPACE:-./workspace}
      target: /workspace
      bind:
        create_host_path: false
    # Not in the workspace: SQLite's WAL can corrupt on the bind mounts of Docker Desktop.
    - ledger:/ledger
  depends_on:
    redis:
      condition: service_healthy
  logging:
    driver: local

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 30s

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    user: redis
    restart: unless-stopped
    volumes: ["redis:/data"]
    healthcheck:
      <<: *check
      interval: 5s
      test: [CMD, redis-cli, ping]

  watcher:
    <<: *part
    build:
      context: .
      dockerfile: ops/Dockerfile
    pull_policy: build
    command: [e1brief, watch, /workspace]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, watcher]

  scheduler:
    <<: *part
    command: [e1brief, scheduler, /workspace]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, scheduler]

  jay:
    <<: *part
    command: [e1brief, worker, /workspace, --role, jay]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, jay]

  spark:
    <<: *part
    command: [e1brief, worker, /workspace, --role, spark]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, spark]

  flyp:
    <<: *part
    command: [e1brief, worker, /workspace, --role, flyp]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, flyp]

  tom:
    <<: *part
    command: [e1brief, worker, /workspace, --role, tom]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, tom]

  stephen:
    <<: *part
    command: [e1brief, worker, /workspace, --role, stephen]
    healthcheck:
      <<: *check
      test: [CMD, e1brief, alive, /workspace, --role, stephen]

  web:
    <<: *part
    command: [e1brief, web, /workspace, --host, 0.0.0.0, --port, "8731"]
    ports: ["127.0.0.1:8731:8731"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8731'); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [prometheus]
    user: nobody
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./ops/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    secrets: [e1brief_token]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/healthy"]

volumes:
  ledger:
  prometheus:
  redis:

secrets:
  e1brief_token:
    environment: E1BRIEF_TOKEN
