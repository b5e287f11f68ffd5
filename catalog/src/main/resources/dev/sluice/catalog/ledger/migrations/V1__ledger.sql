CREATE FUNCTION now_micros() RETURNS bigint LANGUAGE sql
  AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint';

-- The set of Kafka topics that agrees with this database. At most one row.
CREATE TABLE epoch (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  epoch jsonb NOT NULL,
  -- Names the copy of the stream state that the last builder used.
  builder text,
  started_at timestamptz NOT NULL DEFAULT now()
);

-- Where each track's writer resumes: one offset for each key partition.
CREATE TABLE positions (
  epoch text,
  track integer,
  offsets bigint[] NOT NULL,
  PRIMARY KEY (epoch, track)
);

CREATE TABLE datasets (
  dataset text PRIMARY KEY,
  id integer GENERATED ALWAYS AS IDENTITY,
  definition jsonb NOT NULL,
  -- Taken from the clock, so that it does not repeat after a backup is restored.
  generation bigint NOT NULL DEFAULT now_micros(),
  restored boolean NOT NULL DEFAULT false,
  last_batch bigint NOT NULL DEFAULT 0,
  parked jsonb
);

CREATE TABLE definitions (
  dataset text REFERENCES datasets ON DELETE CASCADE,
  revision integer,
  definition jsonb NOT NULL,
  declared_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (dataset, revision)
);

-- A source's own description of a table or stream, before the project's settings apply.
CREATE TABLE discoveries (
  dataset text PRIMARY KEY REFERENCES datasets ON DELETE CASCADE,
  discovery jsonb NOT NULL
);

-- Which table, columns and views hold the fields of each Singer stream.
CREATE TABLE singer_streams (
  source text,
  stream text,
  dataset text NOT NULL REFERENCES datasets ON DELETE CASCADE,
  relation jsonb NOT NULL,
  PRIMARY KEY (source, stream)
);

CREATE TABLE singer_runs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  source text NOT NULL,
  status text NOT NULL CHECK (status IN ('requested', 'running', 'succeeded', 'failed', 'interrupted')),
  started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  ended_at timestamptz,
  exit_code integer,
  records bigint,
  problem text,
  -- The end of what the tap wrote there.
  stderr text
);

-- The settings of a snapshot table or a partitioned table, and which periods it holds.
CREATE TABLE cadences (
  dataset text PRIMARY KEY REFERENCES datasets ON DELETE CASCADE,
  state jsonb NOT NULL
);

CREATE TABLE deliveries (
  dataset text REFERENCES datasets ON DELETE CASCADE,
  delivery text NOT NULL,
  status text NOT NULL CHECK (status IN ('loaded', 'refused', 'replaced', 'undone', 'streaming')),
  rows_read bigint NOT NULL DEFAULT 0,
  inserted bigint NOT NULL DEFAULT 0,
  updated bigint NOT NULL DEFAULT 0,
  deleted bigint NOT NULL DEFAULT 0,
  unchanged bigint NOT NULL DEFAULT 0,
  filtered bigint NOT NULL DEFAULT 0,
  rejected bigint NOT NULL DEFAULT 0,
  -- Of the inserted rows, those that `keep` has since removed.
  expired bigint NOT NULL DEFAULT 0,
  message text,
  origin text NOT NULL,
  digest text NOT NULL,
  valid_from timestamptz NOT NULL,
  received_at timestamptz NOT NULL,
  committed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  withdrawn_at timestamptz,
  -- The number of its batch, which rises in order of arrival; 0 for the dataset's stream.
  id bigint,
  identity text NOT NULL,
  -- What recovery and replay need to know beyond the columns above.
  detail jsonb NOT NULL,
  PRIMARY KEY (dataset, id)
);
CREATE INDEX deliveries_by_identity ON deliveries (dataset, identity);

-- What a DiDo project says about a delivery, for its `levering` view.
CREATE TABLE dido_deliveries (
  dataset text REFERENCES datasets ON DELETE CASCADE,
  delivery text,
  received_on date,
  created_by text NOT NULL,
  config_file text NOT NULL,
  has_header boolean NOT NULL,
  checked boolean NOT NULL,
  mutates boolean NOT NULL,
  PRIMARY KEY (dataset, delivery)
);

-- Deliveries that came over HTTP. Their bytes wait in Kafka until they are relayed.
CREATE TABLE uploads (
  id uuid PRIMARY KEY,
  dataset text NOT NULL REFERENCES datasets ON DELETE CASCADE,
  state text NOT NULL DEFAULT 'receiving' CHECK (state IN ('receiving', 'queued', 'done')),
  -- None of its chunks lies in front of this offset.
  from_offset bigint NOT NULL,
  size_bytes bigint NOT NULL DEFAULT 0,
  read_bytes bigint NOT NULL DEFAULT 0,
  content jsonb,
  idempotency_key text,
  -- The dataset's last batch before the first attempt to relay it.
  after_batch bigint,
  -- JSON as text, since it quotes bad rows, which may hold a NUL.
  result text,
  queued_at timestamptz,
  changed_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (dataset, idempotency_key)
);
CREATE INDEX uploads_under_way ON uploads (queued_at) WHERE state <> 'done';

-- One row for each measured column of a loaded delivery.
CREATE TABLE statistics (
  dataset text,
  delivery_id bigint,
  -- The column's place in the dataset's definition, from 0.
  field integer,
  figures jsonb NOT NULL,
  -- What the figures came from, kept while a replay may add rejected rows to them.
  summary bytea,
  PRIMARY KEY (dataset, delivery_id, field),
  FOREIGN KEY (dataset, delivery_id) REFERENCES deliveries ON DELETE CASCADE
);

CREATE TABLE rejects (
  dataset text NOT NULL,
  delivery text NOT NULL,
  line bigint NOT NULL,
  column_name text,
  code text NOT NULL,
  message text NOT NULL,
  raw text NOT NULL,
  delivery_id bigint NOT NULL,
  -- The exact bytes of a record that holds a NUL, which text cannot.
  raw_bytes bytea,
  -- Where and when a streamed row was received.
  origin text,
  received_micros bigint,
  serial bigint GENERATED ALWAYS AS IDENTITY
);
CREATE INDEX rejects_by_delivery ON rejects (dataset, delivery_id, line);

-- What was said about a key that its versions do not show. Recovery needs it to place late data.
CREATE TABLE observations (
  dataset text NOT NULL,
  delivery_id bigint NOT NULL,
  time_micros bigint NOT NULL,
  line bigint NOT NULL,
  kind text NOT NULL CHECK (kind IN ('PUT', 'DELETE', 'KEEP')),
  -- A row in COPY's text format, by field id, with \U for a cell that was not given.
  cells text NOT NULL
);
CREATE INDEX observations_by_delivery ON observations (dataset, delivery_id);

CREATE TABLE streams (
  stream text PRIMARY KEY,
  last_span uuid,
  -- Where its source resumes.
  position text,
  committed_at timestamptz,
  problem text,
  problem_at timestamptz
);

-- Digests of the ids of recent events, and of the idempotency keys of requests.
CREATE TABLE event_ids (
  id uuid NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX event_ids_by_id ON event_ids (id);
CREATE INDEX event_ids_by_age ON event_ids (stored_at);

-- What each idempotency key of a request of events came with, so that other events are refused.
CREATE TABLE request_keys (
  dataset text REFERENCES datasets ON DELETE CASCADE,
  key text,
  digest text NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (dataset, key)
);
CREATE INDEX request_keys_by_age ON request_keys (stored_at);

-- The fields of streamed rows that are no column.
CREATE TABLE ignored_fields (
  dataset text REFERENCES datasets ON DELETE CASCADE,
  field text,
  occurrences bigint NOT NULL,
  PRIMARY KEY (dataset, field)
);

-- How each batch ended, for its sender.
CREATE TABLE receipts (
  batch uuid PRIMARY KEY,
  receipt jsonb NOT NULL,
  expires_at timestamptz NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (expires_at);

CREATE TABLE marts (
  mart text PRIMARY KEY,
  way text NOT NULL,
  stale boolean NOT NULL DEFAULT false,
  stale_since timestamptz,
  stale_cause text,
  refreshed_at timestamptz,
  -- How long the last refresh took, and whether it ran the whole query.
  cost interval,
  recomputed boolean,
  -- When the whole query was last run, and when its indexes were last found complete.
  tried_at timestamptz,
  tended_at timestamptz,
  query text NOT NULL,
  time_zone text NOT NULL,
  -- The datasets and marts that the query reads.
  inputs text[] NOT NULL,
  -- The relations from whose signed changes it is maintained.
  follows text[] NOT NULL DEFAULT '{}',
  -- Beyond so many of those it is recomputed. 0 while its rows or its state lag behind its inputs.
  capacity bigint NOT NULL DEFAULT 0,
  -- What else the query reads and yields.
  analysis jsonb NOT NULL,
  -- Why it takes its way, and what its plans rest on.
  strategy jsonb NOT NULL,
  -- A digest of the tables and views that the analysis rests on.
  fingerprint text NOT NULL
);
