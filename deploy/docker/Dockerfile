# One image for the four services and the front door. Build the archive first, and then from the repository's root:
#   docker build --file deploy/docker/Dockerfile --tag sluice:local .
FROM eclipse-temurin:17-jre-noble

ADD deploy/distribution/target/sluice-*.tar.gz /opt/
RUN mv /opt/sluice-* /opt/sluice \
    && /opt/sluice/libexec/archive-classes.sh \
    && groupadd --gid 10001 sluice \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/sluice --shell /usr/sbin/nologin sluice \
    && install -d -o sluice -g sluice -m 700 /var/lib/sluice

USER 10001:10001
WORKDIR /var/lib/sluice
EXPOSE 8080
ENTRYPOINT ["/opt/sluice/bin/sluice"]
CMD ["--help"]
