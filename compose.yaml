# Runs the image that `make image` builds. docs/operations.md has the steps.
services:
  feedme:
    image: localhost/feedme:latest
    pull_policy: never
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080 # for anyone else, put a proxy with TLS in front
    environment: # each is taken from your shell, or from a file named .env beside this one
      - FEEDME_BASE_URL
      - FEEDME_ALLOW_PRIVATE
      - FEEDME_MEANING
      - HF_ENDPOINT
      - FEEDME_SMTP_URL
      - FEEDME_MAIL_FROM
      - FEEDME_OIDC_ISSUER
      - FEEDME_OIDC_CLIENT_ID
      - FEEDME_OIDC_CLIENT_SECRET
      - FEEDME_OIDC_DOMAINS
      - FEEDME_OIDC_GROUPS
      - FEEDME_OIDC_SESSION
      - FEEDME_OIDC_REQUIRED
    volumes:
      - data:/data
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
