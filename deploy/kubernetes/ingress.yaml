# Route to the front door only. It refuses /internal and /q in every spelling, which path rules here could not.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: sluice
spec:
  tls:
    - {hosts: [ci.example.org], secretName: tls}
  rules:
    - host: ci.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: front-door, port: {name: http}}}
