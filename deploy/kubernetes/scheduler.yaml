apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: scheduler
spec:
  replicas: 2
  serviceName: scheduler
  selector: {matchLabels: {app.kubernetes.io/name: scheduler}}
  template:
    metadata: {labels: {app.kubernetes.io/name: scheduler}}
    spec:
      containers:
        - name: sluice
          args: [serve, scheduler]
          env:
            - {name: QUARKUS_DATASOURCE_JDBC_URL, valueFrom: {configMapKeyRef: {name: databases, key: scheduler}}}
            - {name: QUARKUS_DATASOURCE_USERNAME, value: scheduler}
            - {name: QUARKUS_DATASOURCE_PASSWORD, valueFrom: {secretKeyRef: {name: passwords, key: SCHEDULER_PASSWORD}}}
            - {name: SLUICE_SERVICE_TOKEN_FILE, value: /etc/sluice/internal/token}
            - {name: SLUICE_REPORTER_URL, value: "http://reporter:8080"}
          volumeMounts:
            - {name: data, mountPath: /var/lib/sluice}
            - {name: internal, mountPath: /etc/sluice/internal, readOnly: true}
            - {name: clusters, mountPath: /etc/sluice/clusters, readOnly: true}
            - {name: jobs, mountPath: /etc/sluice/jobs, readOnly: true}
      volumes:
        - {name: internal, secret: {secretName: internal}}
        - {name: clusters, secret: {secretName: clusters}}
        - {name: jobs, secret: {secretName: jobs}}
---
apiVersion: v1
kind: Service
metadata:
  name: scheduler
spec:
  selector: {app.kubernetes.io/name: scheduler}
  ports:
    - {name: http, port: 8080, targetPort: http}
