# Two instances of each service, with Kafka, PostgreSQL and S3 outside. docs/deploying.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sluice

images:
  - name: sluice
    newName: registry.example.org/sluice
    newTag: local

configMapGenerator:
  - name: settings
    files: [sluice.yml]
  - name: kafka
    literals:
      - KAFKA_BOOTSTRAP_SERVERS=kafka.example.org:9093
      - KAFKA_SECURITY_PROTOCOL=SASL_SSL
      - KAFKA_SASL_MECHANISM=PLAIN
  - name: databases
    literals:
      - admission=jdbc:postgresql://postgres.example.org/admission?sslmode=require
      - provisioner=jdbc:postgresql://postgres.example.org/provisioner?sslmode=require
      - scheduler=jdbc:postgresql://postgres.example.org/scheduler?sslmode=require
      - reporter=jdbc:postgresql://postgres.example.org/reporter?sslmode=require

resources:
  - admission.yaml
  - provisioner.yaml
  - scheduler.yaml
  - reporter.yaml
  - front-door.yaml
  - ingress.yaml
  - network-policy.yaml

patches:
  - path: every-pod.yaml
    target: {kind: StatefulSet|Deployment}
  - path: every-service.yaml
    target: {kind: StatefulSet}

labels:
  - pairs: {app.kubernetes.io/part-of: sluice}
    includeTemplates: true
