# docs/running.md explains the two settings, POSTGRES_PASSWORD and GOLDSMITH_URL.
name: goldsmith

x-goldsmith: &goldsmith
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - files:/data
  environment:
    DATABASE_URL: postgres://goldsmith@postgres/goldsmith
    # Outside the URL, a password needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database, and put it in .env}
    BROKER_URL: redis://redis/0
    GOLDSMITH_URL: ${GOLDSMITH_URL:-http://localhost:8000}
    GOLDSMITH_TIME_ZONE: ${GOLDSMITH_TIME_ZONE:-UTC}

services:
  web:
    <<: *goldsmith
    command: goldsmith serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/health/')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *goldsmith
    command: goldsmith worker
    depends_on:
      # The web service migrates the database.
      web: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, goldsmith, worker, --check]
      interval: 30s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: goldsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database, and put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, goldsmith]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in the database, and a lost message is sent again, so Redis keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  files:
  database:
