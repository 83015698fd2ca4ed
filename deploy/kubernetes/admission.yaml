apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: admission
spec:
  replicas: 2
  serviceName: admission
  selector: {matchLabels: {app.kubernetes.io/name: admission}}
  template:
    metadata: {labels: {app.kubernetes.io/name: admission}}
    spec:
      containers:
        - name: sluice
          args: [serve, admission]
          env:
            - {name: QUARKUS_DATASOURCE_JDBC_URL, valueFrom: {configMapKeyRef: {name: databases, key: admission}}}
            - {name: QUARKUS_DATASOURCE_USERNAME, value: admission}
            - {name: QUARKUS_DATASOURCE_PASSWORD, valueFrom: {secretKeyRef: {name: passwords, key: ADMISSION_PASSWORD}}}
          volumeMounts:
            - {name: data, mountPath: /var/lib/sluice}
            - {name: github, mountPath: /etc/sluice/github, readOnly: true}
            - {name: webhook, mountPath: /etc/sluice/webhook, readOnly: true}
      volumes:
        - {name: github, secret: {secretName: github}}
        - {name: webhook, secret: {secretName: webhook}}
---
apiVersion: v1
kind: Service
metadata:
  name: admission
spec:
  selector: {app.kubernetes.io/name: admission}
  ports:
    - {name: http, port: 8080, targetPort: http}
