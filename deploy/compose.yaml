# The daemon, any number of workers, and Redis. In this folder:
#
#   (umask 077; echo "REDIS_PASSWORD=$(openssl rand -hex 24)" > .env)
#   docker compose up --detach --build --scale worker=2
#
# Any NEWSIEVE_* setting can be added to .env.
name: newsieve

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotated, unlike the default

x-newsieve: &newsieve
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  tmpfs: [/tmp, "/data:uid=10001"]
  networks: [default, store]
  env_file:
    - path: .env
      required: false
  environment:
    NEWSIEVE_REDIS_URL: redis://:${REDIS_PASSWORD:?put a password of letters and digits in .env}@redis:6379/0
  depends_on:
    redis:
      condition: service_healthy

services:
  daemon:
    <<: *newsieve
    ports: ["127.0.0.1:8470:8470"]

  worker:
    <<: *newsieve
    command: [worker]
    healthcheck:
      disable: true # it serves nothing; `newsieve status` lists the workers that answer

  redis:
    <<: *confined
    image: redis:7.4-alpine
    user: redis
    networks: [store]
    volumes: ["store:/data"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put a password of letters and digits in .env}
    # The settings come on standard input, which keeps the password out of the list of processes.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<SETTINGS
        requirepass "$$REDISCLI_AUTH"
        appendonly yes
        appendfsync always
        maxmemory-policy noeviction
        save ""
        SETTINGS
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 10m

networks:
  store:
    internal: true

volumes:
  store:
