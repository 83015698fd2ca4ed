# A file's folder is the Secret that holds it, and decides which services see it.
public-url: https://ci.example.org
github:
  app-id: 12345
  private-key-file: github/app.pem
  webhook-secret-file: webhook/secret
api-tokens:
  admin: {token-file: tokens/admin, role: admin}
s3:
  endpoint: https://s3.example.org
  bucket: sluice
  access-key-id: sluice-reporter
  secret-key-file: s3/secret
clusters:
  ruby:
    ssh: {host: login.example.org, user: ci, key-file: clusters/id_ed25519, known-hosts-file: clusters/known_hosts}
    root: /apps/sluice
repositories:
  acme/rocket: {clusters: [ruby]}
