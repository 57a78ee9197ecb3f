# Kafka and the three services, behind http://127.0.0.1:7400.
#
#   scripts/make-env.sh    once: writes random keys to .env
#   docker compose up --build
#
# There are no default keys: a service that lacks one refuses to start, and its log says which. SKILLOG_ADMIN_KEY is
# optional, and makes the org "default" with a /translate example. SKILLOG_PUBLISH=ADDRESS:PORT moves the URL.
# Other settings go in .env too, such as SKILLOG_OIDC_ISSUER. Each is passed on below, and an empty one counts as unset.
name: skillog

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  # Longer than a server takes to finish the requests under way.
  stop_grace_period: 30s
  depends_on:
    kafka: { condition: service_healthy }

x-every-role: &every-role
  SKILLOG_TOPIC_PREFIX: ${SKILLOG_TOPIC_PREFIX:-}
  SKILLOG_PARTITIONS: ${SKILLOG_PARTITIONS:-}
  SKILLOG_MAX_STALE: ${SKILLOG_MAX_STALE:-}
  SKILLOG_REPLAY: ${SKILLOG_REPLAY:-}
  SKILLOG_LOG_LEVEL: ${SKILLOG_LOG_LEVEL:-}

x-api-roles: &api-roles
  <<: *every-role
  SKILLOG_SEAL_KEY: ${SKILLOG_SEAL_KEY:-}
  SKILLOG_RATE_LIMIT: ${SKILLOG_RATE_LIMIT:-}
  SKILLOG_RESERVED_COMMANDS: ${SKILLOG_RESERVED_COMMANDS:-}
  SKILLOG_BUILTINS: ${SKILLOG_BUILTINS:-}
  SKILLOG_OIDC_ISSUER: ${SKILLOG_OIDC_ISSUER:-}
  SKILLOG_OIDC_AUDIENCE: ${SKILLOG_OIDC_AUDIENCE:-}
  SKILLOG_OIDC_CLIENT_ID: ${SKILLOG_OIDC_CLIENT_ID:-}
  SKILLOG_OIDC_SCOPE: ${SKILLOG_OIDC_SCOPE:-}
  SKILLOG_OIDC_REQUIRE: ${SKILLOG_OIDC_REQUIRE:-}
  SKILLOG_OIDC_JWKS_URL: ${SKILLOG_OIDC_JWKS_URL:-}
  SKILLOG_OIDC_ORG_CLAIM: ${SKILLOG_OIDC_ORG_CLAIM:-}
  SKILLOG_OIDC_USER_CLAIM: ${SKILLOG_OIDC_USER_CLAIM:-}
  SKILLOG_OIDC_ROLES_CLAIM: ${SKILLOG_OIDC_ROLES_CLAIM:-}
  SKILLOG_OIDC_GROUPS_CLAIM: ${SKILLOG_OIDC_GROUPS_CLAIM:-}

services:
  # One broker, which only these containers can reach. Its volume is the only copy of the journal.
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: 1
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      # Kafka's own tools would start a JVM for each check. The services wait by themselves until it serves.
      test: [CMD, bash, -c, ': </dev/tcp/localhost/9092']
      interval: 5s
      timeout: 5s
      start_period: 2m

  registry:
    <<: *service
    command: [serve, --kafka, 'kafka:9092', --role, registry]
    environment:
      <<: *api-roles
      SKILLOG_OPERATOR_KEY: ${SKILLOG_OPERATOR_KEY:-}
      SKILLOG_ADMIN_KEY: ${SKILLOG_ADMIN_KEY:-}
      SKILLOG_TIER: ${SKILLOG_TIER:-}
      SKILLOG_ORG_CAPACITY: ${SKILLOG_ORG_CAPACITY:-}
      SKILLOG_WEBHOOK_HOSTS: ${SKILLOG_WEBHOOK_HOSTS:-}

  projector:
    <<: *service
    command: [serve, --kafka, 'kafka:9092', --role, projector]
    environment: *every-role

  invocation:
    <<: *service
    command: [serve, --kafka, 'kafka:9092', --role, invocation]
    environment:
      <<: *api-roles
      SKILLOG_CONSISTENCY: ${SKILLOG_CONSISTENCY:-}
      SKILLOG_CALL_LOG: ${SKILLOG_CALL_LOG:-}
      SKILLOG_LLM_URL: ${SKILLOG_LLM_URL:-}
      SKILLOG_LLM_KEY: ${SKILLOG_LLM_KEY:-}
      SKILLOG_LLM_TIMEOUT: ${SKILLOG_LLM_TIMEOUT:-}
      SKILLOG_RECOGNIZER_URL: ${SKILLOG_RECOGNIZER_URL:-}
      SKILLOG_RECOGNIZER_LANGUAGE: ${SKILLOG_RECOGNIZER_LANGUAGE:-}
      SKILLOG_RECOGNIZER_TIMEOUT: ${SKILLOG_RECOGNIZER_TIMEOUT:-}

  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - ${SKILLOG_PUBLISH:-127.0.0.1:7400}:8080
    volumes:
      - ./deploy/proxy.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      registry: { condition: service_healthy }
      projector: { condition: service_healthy }
      invocation: { condition: service_healthy }

volumes:
  kafka:
