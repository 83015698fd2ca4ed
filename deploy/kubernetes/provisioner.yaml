apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: provisioner
spec:
  replicas: 2
  serviceName: provisioner
  selector: {matchLabels: {app.kubernetes.io/name: provisioner}}
  template:
    metadata: {labels: {app.kubernetes.io/name: provisioner}}
    spec:
      containers:
        - name: sluice
          args: [serve, provisioner]
          env:
            - {name: QUARKUS_DATASOURCE_JDBC_URL, valueFrom: {configMapKeyRef: {name: databases, key: provisioner}}}
            - {name: QUARKUS_DATASOURCE_USERNAME, value: provisioner}
            - {name: QUARKUS_DATASOURCE_PASSWORD, valueFrom: {secretKeyRef: {name: passwords, key: PROVISIONER_PASSWORD}}}
            - {name: SLUICE_SERVICE_TOKEN_FILE, value: /etc/sluice/internal/token}
            - {name: SLUICE_REPORTER_URL, value: "http://reporter:8080"}
          volumeMounts:
            - {name: data, mountPath: /var/lib/sluice}
            - {name: github, mountPath: /etc/sluice/github, readOnly: true}
            - {name: internal, mountPath: /etc/sluice/internal, readOnly: true}
            - {name: clusters, mountPath: /etc/sluice/clusters, readOnly: true}
      volumes:
        - {name: github, secret: {secretName: github}}
        - {name: internal, secret: {secretName: internal}}
        - {name: clusters, secret: {secretName: clusters}}
---
apiVersion: v1
kind: Service
metadata:
  name: provisioner
spec:
  selector: {app.kubernetes.io/name: provisioner}
  ports:
    - {name: http, port: 8080, targetPort: http}
