# Sluice without its embedded servers. It runs as any user, and writes only to /tmp and /var/lib/sluice.

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -P '!lint' -Dmaven.test.skip=true package
RUN mkdir /opt/sluice \
 && tar -xf distribution/target/sluice-*.tar -C /opt/sluice --strip-components=1 --no-same-owner \
      --exclude-from=distribution/embedded-servers.txt

FROM eclipse-temurin:17-jre
# curl is for docker-compose's health checks and `helm test`.
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home sluice \
 && install -d -o sluice -g sluice /var/lib/sluice
COPY --from=build /opt/sluice /opt/sluice
ENV PATH=/opt/sluice/bin:$PATH \
    SLUICE_STATE_DIR=/var/lib/sluice \
    SLUICE_JAVA_OPTS="-XX:MaxRAMPercentage=40 -XX:+ExitOnOutOfMemoryError"
USER 10001:10001
WORKDIR /project
EXPOSE 8080
ENTRYPOINT ["sluice"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
