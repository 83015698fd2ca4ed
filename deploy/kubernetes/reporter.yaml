apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reporter
spec:
  replicas: 2
  serviceName: reporter
  selector: {matchLabels: {app.kubernetes.io/name: reporter}}
  template:
    metadata: {labels: {app.kubernetes.io/name: reporter}}
    spec:
      containers:
        - name: sluice
          args: [serve, reporter]
          env:
            - {name: QUARKUS_DATASOURCE_JDBC_URL, valueFrom: {configMapKeyRef: {name: databases, key: reporter}}}
            - {name: QUARKUS_DATASOURCE_USERNAME, value: reporter}
            - {name: QUARKUS_DATASOURCE_PASSWORD, valueFrom: {secretKeyRef: {name: passwords, key: REPORTER_PASSWORD}}}
            - {name: SLUICE_SERVICE_TOKEN_FILE, value: /etc/sluice/internal/token}
          volumeMounts:
            # Without s3 in sluice.yml a reporter then stops, instead of keeping artifacts where they would be lost.
            - {name: data, mountPath: /var/lib/sluice, readOnly: true}
            - {name: github, mountPath: /etc/sluice/github, readOnly: true}
            - {name: internal, mountPath: /etc/sluice/internal, readOnly: true}
            - {name: s3, mountPath: /etc/sluice/s3, readOnly: true}
      volumes:
        - {name: github, secret: {secretName: github}}
        - {name: internal, secret: {secretName: internal}}
        - {name: s3, secret: {secretName: s3}}
---
apiVersion: v1
kind: Service
metadata:
  name: reporter
spec:
  selector: {app.kubernetes.io/name: reporter}
  ports:
    - {name: http, port: 8080, targetPort: http}
