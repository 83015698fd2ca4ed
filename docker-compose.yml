# One instance of each service, with Kafka and PostgreSQL. docs/deploying.md has the steps.
name: sluice

x-restricted: &restricted
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-sluice: &sluice
  <<: *restricted
  image: sluice:local
  pull_policy: never
  init: true
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"]
  stop_grace_period: 30s

x-service: &service
  <<: *sluice
  depends_on:
    kafka: {condition: service_started}
    postgres: {condition: service_healthy}

x-listening: &listening
  QUARKUS_HTTP_HOST: 0.0.0.0
  QUARKUS_HTTP_PORT: "8080"

x-environment: &environment
  <<: *listening
  SLUICE_CONFIG: /etc/sluice/sluice.yml
  SLUICE_DATA: /var/lib/sluice
  SLUICE_INSTANCE: compose
  KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  KAFKA_SECURITY_PROTOCOL: SASL_PLAINTEXT
  KAFKA_SASL_MECHANISM: PLAIN
  KAFKA_SASL_JAAS_CONFIG: >-
    org.apache.kafka.common.security.plain.PlainLoginModule required
    username="sluice" password="${BROKER_PASSWORD:?run deploy/make-secrets}";

# Docker would make an empty folder in the place of what is missing.
x-mount: &mount {type: bind, read_only: true, bind: {create_host_path: false}}
x-mounts:
  - &settings {<<: *mount, source: ./config/sluice.yml, target: /etc/sluice/sluice.yml}
  - &tokens {<<: *mount, source: ./config/tokens, target: /etc/sluice/tokens}
  - &github {<<: *mount, source: ./config/github, target: /etc/sluice/github}
  - &webhook {<<: *mount, source: ./config/webhook, target: /etc/sluice/webhook}
  - &internal {<<: *mount, source: ./config/internal, target: /etc/sluice/internal}
  - &clusters {<<: *mount, source: ./config/clusters, target: /etc/sluice/clusters}
  - &jobs {<<: *mount, source: ./config/jobs, target: /etc/sluice/jobs}
  - &s3 {<<: *mount, source: ./config/s3, target: /etc/sluice/s3}

services:
  front-door:
    <<: *sluice
    command: [serve, front-door]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *listening
      SLUICE_ADMISSION_URL: http://admission:8080
      SLUICE_PROVISIONER_URL: http://provisioner:8080
      SLUICE_REPORTER_URL: http://reporter:8080

  admission:
    <<: *service
    command: [serve, admission]
    volumes: ["admission:/var/lib/sluice", *settings, *tokens, *github, *webhook]
    environment:
      <<: *environment
      QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres/admission
      QUARKUS_DATASOURCE_USERNAME: admission
      QUARKUS_DATASOURCE_PASSWORD: &admission-password ${ADMISSION_PASSWORD:?run deploy/make-secrets}

  provisioner:
    <<: *service
    command: [serve, provisioner]
    volumes: ["provisioner:/var/lib/sluice", *settings, *tokens, *github, *internal, *clusters]
    environment:
      <<: *environment
      QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres/provisioner
      QUARKUS_DATASOURCE_USERNAME: provisioner
      QUARKUS_DATASOURCE_PASSWORD: &provisioner-password ${PROVISIONER_PASSWORD:?run deploy/make-secrets}
      SLUICE_SERVICE_TOKEN_FILE: /etc/sluice/internal/token
      SLUICE_REPORTER_URL: http://reporter:8080

  scheduler:
    <<: *service
    command: [serve, scheduler]
    volumes: ["scheduler:/var/lib/sluice", *settings, *tokens, *internal, *clusters, *jobs]
    environment:
      <<: *environment
      QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres/scheduler
      QUARKUS_DATASOURCE_USERNAME: scheduler
      QUARKUS_DATASOURCE_PASSWORD: &scheduler-password ${SCHEDULER_PASSWORD:?run deploy/make-secrets}
      SLUICE_SERVICE_TOKEN_FILE: /etc/sluice/internal/token
      SLUICE_REPORTER_URL: http://reporter:8080

  reporter:
    <<: *service
    command: [serve, reporter]
    volumes: ["reporter:/var/lib/sluice", *settings, *tokens, *github, *internal, *s3]
    environment:
      <<: *environment
      QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres/reporter
      QUARKUS_DATASOURCE_USERNAME: reporter
      QUARKUS_DATASOURCE_PASSWORD: &reporter-password ${REPORTER_PASSWORD:?run deploy/make-secrets}
      SLUICE_SERVICE_TOKEN_FILE: /etc/sluice/internal/token

  kafka:
    <<: *restricted
    image: apache/kafka:4.1.2
    stop_grace_period: 30s
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      CLUSTER_ID: c2x1aWNlLWNvbXBvc2UtMQ
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # The controller asks for no password, so it listens only within its own container.
      KAFKA_LISTENERS: CLIENTS://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENTS://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENTS:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_INTER_BROKER_LISTENER_NAME: CLIENTS
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_LISTENER_NAME_CLIENTS_PLAIN_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        username="sluice" password="${BROKER_PASSWORD:?run deploy/make-secrets}"
        user_sluice="${BROKER_PASSWORD:?run deploy/make-secrets}";
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no replica to fall back on, an acknowledged event has to be on the disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_HEAP_OPTS: -Xmx512m

  postgres:
    <<: *restricted
    image: postgres:18
    user: postgres
    stop_grace_period: 30s
    shm_size: 128m
    volumes:
      - postgres:/var/lib/postgresql
      - {<<: *mount, source: ./deploy/docker/databases.sql, target: /docker-entrypoint-initdb.d/databases.sql}
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-secrets}
      ADMISSION_PASSWORD: *admission-password
      PROVISIONER_PASSWORD: *provisioner-password
      SCHEDULER_PASSWORD: *scheduler-password
      REPORTER_PASSWORD: *reporter-password
    healthcheck:
      # While the databases are being made, the server takes no TCP.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      retries: 24

volumes:
  admission:
  provisioner:
  scheduler:
  reporter:
  kafka:
  postgres:
