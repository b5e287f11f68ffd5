apiVersion: v2
name: sluice
description: Takes deliveries, events and database changes through Kafka into history tables and marts in Postgres
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.30.0-0"
