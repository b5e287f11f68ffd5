SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA pinned;
CREATE SCHEMA pinned_meta;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE pinned.cities (
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone NOT NULL,
    _delivery text NOT NULL,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE FUNCTION pinned.cities_as_of(timestamp with time zone) RETURNS SETOF pinned.cities
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $_$/* made_by_sluice_50c27013 */ SELECT "id", "city", "_valid_from", "_delivery" FROM "pinned"."cities_history" WHERE _valid_from <= $1 AND (_valid_to IS NULL OR $1 < _valid_to)$_$;
CREATE TABLE pinned.visits (
    id integer NOT NULL,
    n integer,
    _valid_from timestamp with time zone NOT NULL,
    _delivery text NOT NULL,
    CONSTRAINT made_by_sluice_c07c9def CHECK (true)
);
CREATE FUNCTION pinned.visits_as_of(timestamp with time zone) RETURNS SETOF pinned.visits
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $_$/* made_by_sluice_c07c9def */ SELECT "id", "n", "_valid_from", "_delivery" FROM "pinned"."visits_history" WHERE _valid_from <= $1 AND (_valid_to IS NULL OR $1 < _valid_to)$_$;
CREATE FUNCTION pinned_meta.now_micros() RETURNS bigint
    LANGUAGE sql
    AS $$SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint$$;
CREATE TABLE pinned_meta.cities_closed (
    id integer,
    city text,
    _valid_from timestamp with time zone NOT NULL,
    _delivery text NOT NULL,
    _valid_to timestamp with time zone NOT NULL,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE VIEW pinned.cities_history AS
 SELECT cities.id,
    cities.city,
    cities._valid_from,
    NULL::timestamp with time zone AS _valid_to,
    cities._delivery
   FROM pinned.cities
UNION ALL
 SELECT cities_closed.id,
    cities_closed.city,
    cities_closed._valid_from,
    cities_closed._valid_to,
    cities_closed._delivery
   FROM pinned_meta.cities_closed;
CREATE TABLE pinned.cities_snapshot (
    snapshot_date date NOT NULL,
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone,
    _delivery text,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
)
PARTITION BY RANGE (snapshot_date);
CREATE TABLE pinned.totals (
    city text,
    n bigint,
    CONSTRAINT made_by_sluice_2b759d9d CHECK (true)
);
CREATE TABLE pinned_meta.visits_closed (
    id integer,
    n integer,
    _valid_from timestamp with time zone NOT NULL,
    _delivery text NOT NULL,
    _valid_to timestamp with time zone NOT NULL,
    CONSTRAINT made_by_sluice_c07c9def CHECK (true)
);
CREATE VIEW pinned.visits_history AS
 SELECT visits.id,
    visits.n,
    visits._valid_from,
    NULL::timestamp with time zone AS _valid_to,
    visits._delivery
   FROM pinned.visits
UNION ALL
 SELECT visits_closed.id,
    visits_closed.n,
    visits_closed._valid_from,
    visits_closed._valid_to,
    visits_closed._delivery
   FROM pinned_meta.visits_closed;
CREATE TABLE pinned_meta.cadences (
    dataset text NOT NULL,
    state jsonb NOT NULL
);
CREATE TABLE pinned_meta.cities_snapshot_20240101t000000 (
    snapshot_date date NOT NULL,
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone,
    _delivery text,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE TABLE pinned_meta.cities_snapshot_20250101t000000 (
    snapshot_date date NOT NULL,
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone,
    _delivery text,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE TABLE pinned_meta.cities_snapshot_20260101t000000 (
    snapshot_date date NOT NULL,
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone,
    _delivery text,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE TABLE pinned_meta.cities_snapshot_20270101t000000 (
    snapshot_date date NOT NULL,
    id integer NOT NULL,
    city text,
    _valid_from timestamp with time zone,
    _delivery text,
    CONSTRAINT made_by_sluice_50c27013 CHECK (true)
);
CREATE TABLE pinned_meta.datasets (
    dataset text NOT NULL,
    id integer NOT NULL,
    definition jsonb NOT NULL,
    generation bigint DEFAULT pinned_meta.now_micros() NOT NULL,
    restored boolean DEFAULT false NOT NULL,
    last_batch bigint DEFAULT 0 NOT NULL,
    parked jsonb
);
ALTER TABLE pinned_meta.datasets ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME pinned_meta.datasets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE pinned_meta.definitions (
    dataset text NOT NULL,
    revision integer NOT NULL,
    definition jsonb NOT NULL,
    declared_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pinned_meta.deliveries (
    dataset text NOT NULL,
    delivery text NOT NULL,
    status text NOT NULL,
    rows_read bigint DEFAULT 0 NOT NULL,
    inserted bigint DEFAULT 0 NOT NULL,
    updated bigint DEFAULT 0 NOT NULL,
    deleted bigint DEFAULT 0 NOT NULL,
    unchanged bigint DEFAULT 0 NOT NULL,
    filtered bigint DEFAULT 0 NOT NULL,
    rejected bigint DEFAULT 0 NOT NULL,
    expired bigint DEFAULT 0 NOT NULL,
    message text,
    origin text NOT NULL,
    digest text NOT NULL,
    valid_from timestamp with time zone NOT NULL,
    received_at timestamp with time zone NOT NULL,
    committed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    withdrawn_at timestamp with time zone,
    id bigint NOT NULL,
    identity text NOT NULL,
    detail jsonb NOT NULL,
    CONSTRAINT deliveries_status_check CHECK ((status = ANY (ARRAY['loaded'::text, 'refused'::text, 'replaced'::text, 'undone'::text, 'streaming'::text])))
);
CREATE TABLE pinned_meta.dido_deliveries (
    dataset text NOT NULL,
    delivery text NOT NULL,
    received_on date,
    created_by text NOT NULL,
    config_file text NOT NULL,
    has_header boolean NOT NULL,
    checked boolean NOT NULL,
    mutates boolean NOT NULL
);
CREATE TABLE pinned_meta.discoveries (
    dataset text NOT NULL,
    discovery jsonb NOT NULL
);
CREATE TABLE pinned_meta.epoch (
    only_row boolean DEFAULT true NOT NULL,
    epoch jsonb NOT NULL,
    builder text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT epoch_only_row_check CHECK (only_row)
);
CREATE TABLE pinned_meta.event_ids (
    id uuid NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pinned_meta.ignored_fields (
    dataset text NOT NULL,
    field text NOT NULL,
    occurrences bigint NOT NULL
);
CREATE TABLE pinned_meta.marts (
    mart text NOT NULL,
    way text NOT NULL,
    stale boolean DEFAULT false NOT NULL,
    stale_since timestamp with time zone,
    stale_cause text,
    refreshed_at timestamp with time zone,
    cost interval,
    recomputed boolean,
    tried_at timestamp with time zone,
    tended_at timestamp with time zone,
    query text NOT NULL,
    time_zone text NOT NULL,
    inputs text[] NOT NULL,
    follows text[] DEFAULT '{}'::text[] NOT NULL,
    capacity bigint DEFAULT 0 NOT NULL,
    analysis jsonb NOT NULL,
    strategy jsonb NOT NULL,
    fingerprint text NOT NULL
);
CREATE TABLE pinned_meta.migrations (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE pinned_meta.observations (
    dataset text NOT NULL,
    delivery_id bigint NOT NULL,
    time_micros bigint NOT NULL,
    line bigint NOT NULL,
    kind text NOT NULL,
    cells text NOT NULL,
    CONSTRAINT observations_kind_check CHECK ((kind = ANY (ARRAY['PUT'::text, 'DELETE'::text, 'KEEP'::text])))
);
CREATE TABLE pinned_meta.positions (
    epoch text NOT NULL,
    track integer NOT NULL,
    offsets bigint[] NOT NULL
);
CREATE TABLE pinned_meta.receipts (
    batch uuid NOT NULL,
    receipt jsonb NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE pinned_meta.rejects (
    dataset text NOT NULL,
    delivery text NOT NULL,
    line bigint NOT NULL,
    column_name text,
    code text NOT NULL,
    message text NOT NULL,
    raw text NOT NULL,
    delivery_id bigint NOT NULL,
    raw_bytes bytea,
    origin text,
    received_micros bigint,
    serial bigint NOT NULL
);
ALTER TABLE pinned_meta.rejects ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME pinned_meta.rejects_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE pinned_meta.request_keys (
    dataset text NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pinned_meta.singer_runs (
    id bigint NOT NULL,
    source text NOT NULL,
    status text NOT NULL,
    started_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    ended_at timestamp with time zone,
    exit_code integer,
    records bigint,
    problem text,
    stderr text,
    CONSTRAINT singer_runs_status_check CHECK ((status = ANY (ARRAY['requested'::text, 'running'::text, 'succeeded'::text, 'failed'::text, 'interrupted'::text])))
);
ALTER TABLE pinned_meta.singer_runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME pinned_meta.singer_runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE pinned_meta.singer_streams (
    source text NOT NULL,
    stream text NOT NULL,
    dataset text NOT NULL,
    relation jsonb NOT NULL
);
CREATE TABLE pinned_meta.statistics (
    dataset text NOT NULL,
    delivery_id bigint NOT NULL,
    field integer NOT NULL,
    figures jsonb NOT NULL,
    summary bytea
);
CREATE TABLE pinned_meta.streams (
    stream text NOT NULL,
    last_span uuid,
    "position" text,
    committed_at timestamp with time zone,
    problem text,
    problem_at timestamp with time zone
);
CREATE TABLE pinned_meta.totals_32fa9abb_state_0 (
    "#group" bytea,
    "#key0" text,
    "#rows" bigint,
    "#sum0" numeric,
    "#count0" bigint
);
CREATE TABLE pinned_meta.uploads (
    id uuid NOT NULL,
    dataset text NOT NULL,
    state text DEFAULT 'receiving'::text NOT NULL,
    from_offset bigint NOT NULL,
    size_bytes bigint DEFAULT 0 NOT NULL,
    read_bytes bigint DEFAULT 0 NOT NULL,
    content jsonb,
    idempotency_key text,
    after_batch bigint,
    result text,
    queued_at timestamp with time zone,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT uploads_state_check CHECK ((state = ANY (ARRAY['receiving'::text, 'queued'::text, 'done'::text])))
);
ALTER TABLE ONLY pinned.cities_snapshot ATTACH PARTITION pinned_meta.cities_snapshot_20240101t000000 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
ALTER TABLE ONLY pinned.cities_snapshot ATTACH PARTITION pinned_meta.cities_snapshot_20250101t000000 FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
ALTER TABLE ONLY pinned.cities_snapshot ATTACH PARTITION pinned_meta.cities_snapshot_20260101t000000 FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
ALTER TABLE ONLY pinned.cities_snapshot ATTACH PARTITION pinned_meta.cities_snapshot_20270101t000000 FOR VALUES FROM ('2027-01-01') TO ('2028-01-01');
INSERT INTO pinned.cities VALUES (1, 'Bergen', '2024-03-01 00:00:00+00', '2024-03');
INSERT INTO pinned.totals VALUES ('Bergen', 5);
INSERT INTO pinned.visits VALUES (1, 5, '2027-01-05 09:28:14.528+00', 'events');
INSERT INTO pinned_meta.cadences VALUES ('cities', '{"next": 21184, "@type": "Snapshotted", "first": 19723, "cadence": {"keep": null, "every": "YEAR"}, "earliest": 1704067200000000, "time_zone": "UTC"}');
INSERT INTO pinned_meta.cities_closed VALUES (1, 'Oslo', '2024-01-01 00:00:00+00', '2024-01', '2024-03-01 00:00:00+00');
INSERT INTO pinned_meta.cities_snapshot_20240101t000000 VALUES ('2024-01-01', 1, 'Bergen', '2024-03-01 00:00:00+00', '2024-03');
INSERT INTO pinned_meta.cities_snapshot_20250101t000000 VALUES ('2025-01-01', 1, 'Bergen', '2024-03-01 00:00:00+00', '2024-03');
INSERT INTO pinned_meta.cities_snapshot_20260101t000000 VALUES ('2026-01-01', 1, 'Bergen', '2024-03-01 00:00:00+00', '2024-03');
INSERT INTO pinned_meta.cities_snapshot_20270101t000000 VALUES ('2027-01-01', 1, 'Bergen', '2024-03-01 00:00:00+00', '2024-03');
INSERT INTO pinned_meta.datasets OVERRIDING SYSTEM VALUE VALUES ('cities', 1, '{"key": [0], "mode": "REPLACE", "fields": [{"name": "id", "type": "integer", "listed": true, "postgis": false, "tracked": true}, {"name": "city", "type": "text", "listed": true, "postgis": false, "tracked": true}], "source": null, "dataset": "cities", "revision": 1}', 1799141290335680, true, 6, NULL);
INSERT INTO pinned_meta.datasets OVERRIDING SYSTEM VALUE VALUES ('visits', 2, '{"key": [0], "mode": "MUTATION", "fields": [{"name": "id", "type": "integer", "listed": true, "postgis": false, "tracked": true}, {"name": "n", "type": "integer", "listed": true, "postgis": false, "tracked": true}], "source": null, "dataset": "visits", "revision": 1}', 1799141294866302, true, 2, NULL);
INSERT INTO pinned_meta.definitions VALUES ('cities', 1, '{"key": [0], "mode": "REPLACE", "fields": [{"name": "id", "type": "integer", "listed": true, "postgis": false, "tracked": true}, {"name": "city", "type": "text", "listed": true, "postgis": false, "tracked": true}], "source": null, "dataset": "cities", "revision": 1}', '2027-01-05 09:28:09.312813+00');
INSERT INTO pinned_meta.definitions VALUES ('visits', 1, '{"key": [0], "mode": "MUTATION", "fields": [{"name": "id", "type": "integer", "listed": true, "postgis": false, "tracked": true}, {"name": "n", "type": "integer", "listed": true, "postgis": false, "tracked": true}], "source": null, "dataset": "visits", "revision": 1}', '2027-01-05 09:28:09.491662+00');
INSERT INTO pinned_meta.deliveries VALUES ('cities', '2024-01', 'loaded', 2, 1, 0, 0, 0, 0, 1, 0, NULL, 'upload 9fbe9574-09de-44cd-bea8-e298dcc9f37e', '48c6e31ddcba167be909c73c3353e26b20f011dd2b9657c4ad7c44aecffd6487', '2024-01-01 00:00:00+00', '2027-01-05 09:28:12.084+00', '2027-01-05 09:28:12.415862+00', NULL, 1, 'period 2024-01', '{"time": 1704067200000000, "source": {"layout": {"fields": ["id", "city"], "format": "CSV", "delimiter": ",", "column_cells": [0, 1], "instruction_cell": -1}, "location": "upload 9fbe9574-09de-44cd-bea8-e298dcc9f37e", "fingerprint": null}, "traits": {"rows": 1, "replays": 1, "complete": true, "coverage": {"width": 2, "lacking": []}, "namesake": false}}');
INSERT INTO pinned_meta.deliveries VALUES ('cities', '2024-03', 'loaded', 1, 0, 1, 0, 0, 0, 0, 0, NULL, 'upload 4a205121-e6b2-442b-a965-415be4e887b8', '1280607a478f4908978641c1d5f5276d2ca3c09aa29e4a9181ded2dd261484d1', '2024-03-01 00:00:00+00', '2027-01-05 09:28:13.155+00', '2027-01-05 09:28:13.291461+00', NULL, 3, 'period 2024-03', '{"time": 1709251200000000, "source": {"layout": {"fields": ["id", "city"], "format": "CSV", "delimiter": ",", "column_cells": [0, 1], "instruction_cell": -1}, "location": "upload 4a205121-e6b2-442b-a965-415be4e887b8", "fingerprint": null}, "traits": {"rows": 1, "replays": 0, "complete": true, "coverage": {"width": 2, "lacking": []}, "namesake": false}}');
INSERT INTO pinned_meta.deliveries VALUES ('cities', '2024-05', 'refused', 2, 0, 0, 0, 0, 0, 2, 0, '2 of 2 rows are bad, and read.max_errors is 1', 'upload 961d2fca-7329-48a8-ba65-26c418d71c24', '25ee29b490da7d4049863544a60e0c98f18cbf002c42b105e53598167337bab6', '2024-05-01 00:00:00+00', '2027-01-05 09:28:13.633+00', '2027-01-05 09:28:13.695848+00', NULL, 5, 'period 2024-05', '{"time": 1714521600000000, "source": {"layout": {"fields": ["id", "city"], "format": "CSV", "delimiter": ",", "column_cells": [0, 1], "instruction_cell": -1}, "location": "upload 961d2fca-7329-48a8-ba65-26c418d71c24", "fingerprint": null}, "traits": {"rows": 0, "replays": 0, "complete": true, "coverage": {"width": 2, "lacking": []}, "namesake": false}}');
INSERT INTO pinned_meta.deliveries VALUES ('cities', '2024-04', 'undone', 1, 0, 1, 0, 0, 0, 0, 0, NULL, 'upload 6c5fee93-3b9c-498f-bdd1-e04a1cf5bf63', 'f5b696f0f4689413a2a8dc2c9e683065d484e5f7db99006bb5e7e71c1a361f2f', '2024-04-01 00:00:00+00', '2027-01-05 09:28:13.414+00', '2027-01-05 09:28:13.53565+00', '2027-01-05 09:28:14.476782+00', 4, 'period 2024-04', '{"time": 1711929600000000, "source": {"layout": {"fields": ["id", "city"], "format": "CSV", "delimiter": ",", "column_cells": [0, 1], "instruction_cell": -1}, "location": "upload 6c5fee93-3b9c-498f-bdd1-e04a1cf5bf63", "fingerprint": null}, "traits": {"rows": 1, "replays": 0, "complete": true, "coverage": {"width": 2, "lacking": []}, "namesake": false}}');
INSERT INTO pinned_meta.deliveries VALUES ('visits', 'events', 'streaming', 1, 1, 0, 0, 0, 0, 0, 0, NULL, '', '', '2027-01-05 09:28:14.606426+00', '2027-01-05 09:28:14.606426+00', '2027-01-05 09:28:14.767161+00', NULL, 0, 'stream', '{"time": 1799141294606426, "source": null, "traits": {"rows": 0, "replays": 0, "complete": true, "coverage": {"width": 2, "lacking": []}, "namesake": false}}');
INSERT INTO pinned_meta.epoch VALUES (true, '{"id": "4cf8b801", "tracks": 4, "cluster": "uQH2VebUQEiiJnf3BVr5qQ", "project": "pinned", "topic_ids": {"pinned.sluice.4cf8b801-batches": "CD8_SJ86RIGlFhlTMsxvXg", "pinned.sluice.4cf8b801-changes": "7HSL2RzZSKe64sr3yJu1VQ", "pinned.sluice.4cf8b801-mutations": "3Hyba2q0TFCyqlFJADAgSw", "pinned.sluice.4cf8b801-history-changelog": "p9LwY0AhSEyg7eK6PZQxQg", "pinned.sluice.4cf8b801-staging-changelog": "zwpJO25bSq6RXZofCt17Pw", "pinned.sluice.4cf8b801-sequencer-changelog": "ZiWJ7oXgQmW_lfXuffE3kA"}, "key_partitions": 4}', '433898a1-a3df-4867-9392-c85850412d50', '2027-01-05 09:28:10.333421+00');
INSERT INTO pinned_meta.event_ids VALUES ('68c285c4-2ea5-3c15-a5c2-12e271703d91', '2027-01-05 09:28:14.7592+00');
INSERT INTO pinned_meta.event_ids VALUES ('011a39ec-6434-3e06-948e-9375b476c289', '2027-01-05 09:28:14.7592+00');
INSERT INTO pinned_meta.marts VALUES ('totals', 'delta', false, NULL, NULL, '2027-01-05 09:28:14.964003+00', '00:00:00.018482', true, '2027-01-05 09:28:14.964005+00', '2027-01-05 09:28:14.966378+00', 'SELECT city, sum(n) AS n FROM cities JOIN visits USING (id) GROUP BY city', 'UTC', '{cities,visits}', '{cities,visits}', 2000, '{"clock": false, "inputs": ["cities", "visits"], "opaque": null, "columns": [{"name": "city", "type": "text"}, {"name": "n", "type": "bigint"}], "resolved": " SELECT cities.city,\n    sum(visits.n) AS n\n   FROM (cities\n     JOIN visits USING (id))\n  GROUP BY cities.city;", "relations": ["pinned.cities", "pinned.visits"], "untracked": false, "aggregates": ["sum"]}', '{"way": "DELTA", "layout": "63be56b8c7f937829184b7d9fe0b84f7", "reason": "Its groups follow from running totals, to which just the changed rows are applied.", "tables": {"cities": {"key": ["id"], "sql": "pinned.cities", "columns": [{"name": "id", "type": "integer"}, {"name": "city", "type": "text"}, {"name": "_valid_from", "type": "timestamp with time zone"}, {"name": "_delivery", "type": "text"}], "foreign": [], "storage": ["pinned.cities"], "relation": "cities"}, "visits": {"key": ["id"], "sql": "pinned.visits", "columns": [{"name": "id", "type": "integer"}, {"name": "n", "type": "integer"}, {"name": "_valid_from", "type": "timestamp with time zone"}, {"name": "_delivery", "type": "text"}], "foreign": [], "storage": ["pinned.visits"], "relation": "visits"}}, "answers": {"stage 0 DELTA": "", "1539c895b7d63bd58b460d2402c44cd9": "integer", "8507f886990a3343a16371fd8a244c6f": "bigint", "bd15eb7f02003e4fb800965cd52a0eea": "text"}, "follows": ["cities", "visits"]}', '1c5bbeab6ccd917a5c00add17367bc9e');
INSERT INTO pinned_meta.migrations VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"pinned_meta"', NULL, 'sluice', '2027-01-05 09:28:09.210299', 0, true);
INSERT INTO pinned_meta.migrations VALUES (1, '1', 'ledger', 'SQL', 'V1__ledger.sql', 860065368, 'sluice', '2027-01-05 09:28:09.231651', 31, true);
INSERT INTO pinned_meta.observations VALUES ('cities', 1, 1704067200000000, 0, 'KEEP', '2	\N');
INSERT INTO pinned_meta.positions VALUES ('4cf8b801', 0, '{29,28,29,28}');
INSERT INTO pinned_meta.positions VALUES ('4cf8b801', 1, '{14,14,14,14}');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-736d-75f0-9623-485f49fa2085', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:11.542472+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-72d5-7eec-b349-16f9b38edeec', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:11.601895+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7828-70d1-a9e9-b6e3f09e4dc6', '{"notes": [], "counts": {"read": 2, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 1, "rejected": 1, "unchanged": 0}, "outcome": "DONE", "delivery": 1}', '2027-01-12 09:28:12.548253+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7b40-7dba-98f1-3be03022b2d9', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:12.952675+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7ba9-73f0-aef6-189a2e742dda', '{"notes": [], "counts": {"read": 1, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 1, "unchanged": 0}, "outcome": "DONE", "delivery": 1}', '2027-01-12 09:28:13.082968+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7c61-78b1-bed1-f140a926d119', '{"notes": [], "counts": {"read": 1, "deleted": 0, "updated": 1, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": 3}', '2027-01-12 09:28:13.315378+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7d65-77c6-97ff-2f6431e18662', '{"notes": [], "counts": {"read": 1, "deleted": 0, "updated": 1, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": 4}', '2027-01-12 09:28:13.555927+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7e3f-7006-ad68-b811604b428f', '{"notes": ["2 of 2 rows are bad, and read.max_errors is 1"], "counts": {"read": 2, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 2, "unchanged": 0}, "outcome": "REFUSED", "delivery": 5}', '2027-01-12 09:28:13.697201+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-7f00-792a-98b7-2ab3429c6442', '{"notes": ["its sender took it back"], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "LOST", "delivery": null}', '2027-01-12 09:28:14.383646+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-800a-7686-b7bd-65739f3d704b', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:14.399133+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-8151-7b4f-bb66-5e621e437fbd', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:14.492142+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-81c6-72f9-912e-488dbd0d1ced', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:14.602269+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-820f-7a9e-bcaa-c34e83ffccc6', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": 0}', '2027-01-05 09:38:14.681212+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-8262-7960-b268-8211af34c150', '{"notes": [], "counts": {"read": 1, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 1, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": 0}', '2027-01-05 09:38:14.790618+00');
INSERT INTO pinned_meta.receipts VALUES ('01a2e52d-8322-7cd9-8f6c-c9aa27fa0c51', '{"notes": [], "counts": {"read": 0, "deleted": 0, "updated": 0, "filtered": 0, "inserted": 0, "rejected": 0, "unchanged": 0}, "outcome": "DONE", "delivery": null}', '2027-01-12 09:28:14.93646+00');
INSERT INTO pinned_meta.rejects OVERRIDING SYSTEM VALUE VALUES ('cities', '2024-01', 3, 'city', 'rule', 'The value ''alta'' does not match the column''s ''pattern'', [A-Z].*', '2,alta', 1, NULL, NULL, NULL, 2);
INSERT INTO pinned_meta.rejects OVERRIDING SYSTEM VALUE VALUES ('cities', '2024-05', 2, 'city', 'rule', 'The value ''a'' does not match the column''s ''pattern'', [A-Z].*', '1,a', 5, NULL, NULL, NULL, 3);
INSERT INTO pinned_meta.rejects OVERRIDING SYSTEM VALUE VALUES ('cities', '2024-05', 3, 'city', 'rule', 'The value ''b'' does not match the column''s ''pattern'', [A-Z].*', '2,b', 5, NULL, NULL, NULL, 4);
INSERT INTO pinned_meta.request_keys VALUES ('visits', 'k', '83aa17c0d0e416e3fa6826a0c44c7303e9d48044d56309e4180ec241fe2e9140', '2027-01-05 09:28:14.520641+00');
INSERT INTO pinned_meta.statistics VALUES ('cities', 1, 0, '{"max": "1", "min": "1", "mean": 1.0, "count": 1, "median": 1.0, "missing": 0, "distinct": 1, "frequencies": [{"count": 1, "value": "1"}], "median_estimated": false, "distinct_estimated": false, "standard_deviation": null}', '\x01267b2274797065223a22696e7465676572222c226d61785f63617465676f72696573223a35307d0000013101');
INSERT INTO pinned_meta.statistics VALUES ('cities', 1, 1, '{"max": "Oslo", "min": "Oslo", "mean": null, "count": 1, "median": null, "missing": 0, "distinct": 1, "frequencies": [{"count": 1, "value": "Oslo"}], "median_estimated": false, "distinct_estimated": false, "standard_deviation": null}', '\x01237b2274797065223a2274657874222c226d61785f63617465676f72696573223a35307d0000044f736c6f01');
INSERT INTO pinned_meta.statistics VALUES ('cities', 3, 0, '{"max": "1", "min": "1", "mean": 1.0, "count": 1, "median": 1.0, "missing": 0, "distinct": 1, "frequencies": [{"count": 1, "value": "1"}], "median_estimated": false, "distinct_estimated": false, "standard_deviation": null}', NULL);
INSERT INTO pinned_meta.statistics VALUES ('cities', 3, 1, '{"max": "Bergen", "min": "Bergen", "mean": null, "count": 1, "median": null, "missing": 0, "distinct": 1, "frequencies": [{"count": 1, "value": "Bergen"}], "median_estimated": false, "distinct_estimated": false, "standard_deviation": null}', NULL);
INSERT INTO pinned_meta.streams VALUES ('visits events', '01a2e52d-8262-7960-b268-8211af34c150', '{"topics":{"pinned.events.visits":{"id":"KmyEeysrR8aRlb8PObMxOw","next":{"0":0}},"pinned.inbox.visits":{"id":"vEKZEo_RRqOLd4xLZKmGLA","next":{"0":1}}}}', '2027-01-05 09:28:14.760043+00', NULL, NULL);
INSERT INTO pinned_meta.totals_32fa9abb_state_0 VALUES ('\x8ac97e3bc2b070dbc7cdb09f706304b7d5098afddc4cbfcdd348912fe5a40bcc', 'Bergen', 1, 5, 1);
INSERT INTO pinned_meta.uploads VALUES ('6c5fee93-3b9c-498f-bdd1-e04a1cf5bf63', 'cities', 'done', 2, 16, 16, '{"offer": {"period": {"name": "2024-04", "identity": "2024-04", "start_micros": 1711929600000000}, "permits": [], "file_name": "upload"}, "digest": "7883f2a5e9d15a101c40ac9ffda28ac5c49b43ac32435028d16373f0c35764b8", "recorded": false, "last_offset": 2, "first_offset": 2}', NULL, 3, '{"receipt":{"outcome":"DONE","notes":[],"counts":{"read":1,"inserted":0,"updated":1,"deleted":0,"unchanged":0,"filtered":0,"rejected":0},"delivery":4},"bad_rows":[]}', '2027-01-05 09:28:13.351339+00', '2027-01-05 09:28:13.558882+00');
INSERT INTO pinned_meta.uploads VALUES ('9fbe9574-09de-44cd-bea8-e298dcc9f37e', 'cities', 'done', 0, 22, 22, '{"offer": {"period": {"name": "2024-01", "identity": "2024-01", "start_micros": 1704067200000000}, "permits": [], "file_name": "upload"}, "digest": "7ea7ec72fc0f764a119d9a5ecbc5062856f454fdc2c3c4dcd099428d005cf5b4", "recorded": false, "last_offset": 0, "first_offset": 0}', NULL, 0, '{"receipt":{"outcome":"DONE","notes":[],"counts":{"read":2,"inserted":1,"updated":0,"deleted":0,"unchanged":0,"filtered":0,"rejected":1},"delivery":1},"bad_rows":[{"line":3,"column":"city","code":"rule","message":"The value ''alta'' does not match the column''s ''pattern'', [A-Z].*"}]}', '2027-01-05 09:28:11.98071+00', '2027-01-05 09:28:12.569712+00');
INSERT INTO pinned_meta.uploads VALUES ('daa9f1c0-fc61-453d-aaa2-b75ae480d62a', 'cities', 'done', 4, 1400011, 1400011, '{"offer": {"period": {"name": "2024-06", "identity": "2024-06", "start_micros": 1717200000000000}, "permits": [], "file_name": "upload"}, "digest": "aac3e8f3cf1939869a1a300c80ff02d2fb028710163f115699230874a876cb63", "recorded": false, "last_offset": 6, "first_offset": 4}', NULL, 5, '{"receipt":{"outcome":"REFUSED","notes":["Cannot read upload, line 200002: the byte 0xE5 is not valid UTF-8; set read.encoding to the file''s encoding, such as utf-8, windows-1252, latin1 or utf-16"],"counts":{"read":0,"inserted":0,"updated":0,"deleted":0,"unchanged":0,"filtered":0,"rejected":0},"delivery":null},"bad_rows":[]}', '2027-01-05 09:28:13.759347+00', '2027-01-05 09:28:13.941761+00');
INSERT INTO pinned_meta.uploads VALUES ('4a205121-e6b2-442b-a965-415be4e887b8', 'cities', 'done', 1, 17, 17, '{"offer": {"period": {"name": "2024-03", "identity": "2024-03", "start_micros": 1709251200000000}, "permits": [], "file_name": "upload"}, "digest": "d170da684ea4ae79ada989ac3df80e8b8a80a8e30f5ae73f31c94199c04a0d74", "recorded": false, "last_offset": 1, "first_offset": 1}', NULL, 2, '{"receipt":{"outcome":"DONE","notes":[],"counts":{"read":1,"inserted":0,"updated":1,"deleted":0,"unchanged":0,"filtered":0,"rejected":0},"delivery":3},"bad_rows":[]}', '2027-01-05 09:28:13.110773+00', '2027-01-05 09:28:13.323459+00');
INSERT INTO pinned_meta.uploads VALUES ('961d2fca-7329-48a8-ba65-26c418d71c24', 'cities', 'done', 3, 16, 16, '{"offer": {"period": {"name": "2024-05", "identity": "2024-05", "start_micros": 1714521600000000}, "permits": [], "file_name": "upload"}, "digest": "858dc50b6813850967362bd9e3843d8dde92c89dddbf527892c25cbcdbf0a365", "recorded": false, "last_offset": 3, "first_offset": 3}', NULL, 4, '{"receipt":{"outcome":"REFUSED","notes":["2 of 2 rows are bad, and read.max_errors is 1"],"counts":{"read":2,"inserted":0,"updated":0,"deleted":0,"unchanged":0,"filtered":0,"rejected":2},"delivery":5},"bad_rows":[{"line":2,"column":"city","code":"rule","message":"The value ''a'' does not match the column''s ''pattern'', [A-Z].*"},{"line":3,"column":"city","code":"rule","message":"The value ''b'' does not match the column''s ''pattern'', [A-Z].*"}]}', '2027-01-05 09:28:13.5819+00', '2027-01-05 09:28:13.700963+00');
SELECT pg_catalog.setval('pinned_meta.datasets_id_seq', 2, true);
SELECT pg_catalog.setval('pinned_meta.rejects_serial_seq', 4, true);
SELECT pg_catalog.setval('pinned_meta.singer_runs_id_seq', 1, false);
ALTER TABLE ONLY pinned.cities
    ADD CONSTRAINT cities_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pinned.cities_snapshot
    ADD CONSTRAINT cities_snapshot_pkey PRIMARY KEY (id, snapshot_date);
ALTER TABLE ONLY pinned.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pinned_meta.cadences
    ADD CONSTRAINT cadences_pkey PRIMARY KEY (dataset);
ALTER TABLE ONLY pinned_meta.cities_snapshot_20240101t000000
    ADD CONSTRAINT cities_snapshot_20240101t000000_pkey PRIMARY KEY (id, snapshot_date);
ALTER TABLE ONLY pinned_meta.cities_snapshot_20250101t000000
    ADD CONSTRAINT cities_snapshot_20250101t000000_pkey PRIMARY KEY (id, snapshot_date);
ALTER TABLE ONLY pinned_meta.cities_snapshot_20260101t000000
    ADD CONSTRAINT cities_snapshot_20260101t000000_pkey PRIMARY KEY (id, snapshot_date);
ALTER TABLE ONLY pinned_meta.cities_snapshot_20270101t000000
    ADD CONSTRAINT cities_snapshot_20270101t000000_pkey PRIMARY KEY (id, snapshot_date);
ALTER TABLE ONLY pinned_meta.datasets
    ADD CONSTRAINT datasets_pkey PRIMARY KEY (dataset);
ALTER TABLE ONLY pinned_meta.definitions
    ADD CONSTRAINT definitions_pkey PRIMARY KEY (dataset, revision);
ALTER TABLE ONLY pinned_meta.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (dataset, id);
ALTER TABLE ONLY pinned_meta.dido_deliveries
    ADD CONSTRAINT dido_deliveries_pkey PRIMARY KEY (dataset, delivery);
ALTER TABLE ONLY pinned_meta.discoveries
    ADD CONSTRAINT discoveries_pkey PRIMARY KEY (dataset);
ALTER TABLE ONLY pinned_meta.epoch
    ADD CONSTRAINT epoch_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY pinned_meta.ignored_fields
    ADD CONSTRAINT ignored_fields_pkey PRIMARY KEY (dataset, field);
ALTER TABLE ONLY pinned_meta.marts
    ADD CONSTRAINT marts_pkey PRIMARY KEY (mart);
ALTER TABLE ONLY pinned_meta.migrations
    ADD CONSTRAINT migrations_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY pinned_meta.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (epoch, track);
ALTER TABLE ONLY pinned_meta.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (batch);
ALTER TABLE ONLY pinned_meta.request_keys
    ADD CONSTRAINT request_keys_pkey PRIMARY KEY (dataset, key);
ALTER TABLE ONLY pinned_meta.singer_runs
    ADD CONSTRAINT singer_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pinned_meta.singer_streams
    ADD CONSTRAINT singer_streams_pkey PRIMARY KEY (source, stream);
ALTER TABLE ONLY pinned_meta.statistics
    ADD CONSTRAINT statistics_pkey PRIMARY KEY (dataset, delivery_id, field);
ALTER TABLE ONLY pinned_meta.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY pinned_meta.uploads
    ADD CONSTRAINT uploads_dataset_idempotency_key_key UNIQUE (dataset, idempotency_key);
ALTER TABLE ONLY pinned_meta.uploads
    ADD CONSTRAINT uploads_pkey PRIMARY KEY (id);
CREATE INDEX sluice_lookup_147d4ddf47c4390d9cc1a0cf1ccbfe2d ON pinned.totals USING btree (hash_record(ROW(city, n)));
CREATE UNIQUE INDEX cities_closed_id__valid_from_idx ON pinned_meta.cities_closed USING btree (id, _valid_from);
CREATE INDEX deliveries_by_identity ON pinned_meta.deliveries USING btree (dataset, identity);
CREATE INDEX event_ids_by_age ON pinned_meta.event_ids USING btree (stored_at);
CREATE INDEX event_ids_by_id ON pinned_meta.event_ids USING btree (id);
CREATE INDEX migrations_s_idx ON pinned_meta.migrations USING btree (success);
CREATE INDEX observations_by_delivery ON pinned_meta.observations USING btree (dataset, delivery_id);
CREATE INDEX receipts_by_age ON pinned_meta.receipts USING btree (expires_at);
CREATE INDEX rejects_by_delivery ON pinned_meta.rejects USING btree (dataset, delivery_id, line);
CREATE INDEX request_keys_by_age ON pinned_meta.request_keys USING btree (stored_at);
CREATE INDEX sluice_lookup_99a6e5f8535b3b85b4939077552130c1 ON pinned_meta.totals_32fa9abb_state_0 USING btree ("#group");
CREATE INDEX uploads_under_way ON pinned_meta.uploads USING btree (queued_at) WHERE (state <> 'done'::text);
CREATE UNIQUE INDEX visits_closed_id__valid_from_idx ON pinned_meta.visits_closed USING btree (id, _valid_from);
ALTER INDEX pinned.cities_snapshot_pkey ATTACH PARTITION pinned_meta.cities_snapshot_20240101t000000_pkey;
ALTER INDEX pinned.cities_snapshot_pkey ATTACH PARTITION pinned_meta.cities_snapshot_20250101t000000_pkey;
ALTER INDEX pinned.cities_snapshot_pkey ATTACH PARTITION pinned_meta.cities_snapshot_20260101t000000_pkey;
ALTER INDEX pinned.cities_snapshot_pkey ATTACH PARTITION pinned_meta.cities_snapshot_20270101t000000_pkey;
ALTER TABLE ONLY pinned_meta.cadences
    ADD CONSTRAINT cadences_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.definitions
    ADD CONSTRAINT definitions_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.deliveries
    ADD CONSTRAINT deliveries_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.dido_deliveries
    ADD CONSTRAINT dido_deliveries_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.discoveries
    ADD CONSTRAINT discoveries_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.ignored_fields
    ADD CONSTRAINT ignored_fields_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.request_keys
    ADD CONSTRAINT request_keys_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.singer_streams
    ADD CONSTRAINT singer_streams_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.statistics
    ADD CONSTRAINT statistics_dataset_delivery_id_fkey FOREIGN KEY (dataset, delivery_id) REFERENCES pinned_meta.deliveries(dataset, id) ON DELETE CASCADE;
ALTER TABLE ONLY pinned_meta.uploads
    ADD CONSTRAINT uploads_dataset_fkey FOREIGN KEY (dataset) REFERENCES pinned_meta.datasets(dataset) ON DELETE CASCADE;
