# Merged into the four services.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: any
spec:
  podManagementPolicy: Parallel
  template:
    spec:
      containers:
        - name: sluice
          envFrom:
            - configMapRef: {name: kafka}
          env:
            - {name: SLUICE_CONFIG, value: /etc/sluice/sluice.yml}
            - {name: SLUICE_DATA, value: /var/lib/sluice}
            - {name: SLUICE_INSTANCE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: BROKER_PASSWORD, valueFrom: {secretKeyRef: {name: passwords, key: BROKER_PASSWORD}}}
            - name: KAFKA_SASL_JAAS_CONFIG
              value: >-
                org.apache.kafka.common.security.plain.PlainLoginModule required
                username="sluice" password="$(BROKER_PASSWORD)";
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          startupProbe: {httpGet: {path: /q/health/live, port: http}, periodSeconds: 2, failureThreshold: 120}
          livenessProbe: {httpGet: {path: /q/health/live, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /q/health/ready, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          volumeMounts:
            - {name: settings, mountPath: /etc/sluice/sluice.yml, subPath: sluice.yml, readOnly: true}
            - {name: tokens, mountPath: /etc/sluice/tokens, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: settings, configMap: {name: settings}}
        - {name: tokens, secret: {secretName: tokens}}
