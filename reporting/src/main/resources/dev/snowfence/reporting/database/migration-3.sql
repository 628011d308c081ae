-- Pairs of start and length in milliseconds, such as '60000 240000 300060 3299940'.
ALTER TABLE hourly_costs ADD COLUMN idle_stretches TEXT;

-- Both are null in an hour in which no query used the warehouse's compute.
ALTER TABLE warehouse_hours ADD COLUMN first_query_ms INTEGER;

ALTER TABLE warehouse_hours ADD COLUMN nanocredits_per_hour INT64;

ALTER TABLE warehouse_hours ADD COLUMN warehouse_id TEXT;
-- A long name would not fit in an index of PostgreSQL's.
ON_SQLITE CREATE INDEX warehouse_hours_in_use ON warehouse_hours (account, warehouse, hour_ms)
  WHERE first_query_ms IS NOT NULL;

ALTER TABLE warehouses ADD COLUMN queries_visible INTEGER;

CREATE TABLE unfinished_imports (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  started_at_ms INT64 NOT NULL
);

-- What every report and page must say at present, such as that its figures are not whole.
CREATE TABLE notices (subject TEXT PRIMARY KEY, notice TEXT NOT NULL);

-- One row: the generation that the tables were last filled from, and its rules. 0 if unknown.
CREATE TABLE generation (generation INTEGER NOT NULL, rules_version INTEGER NOT NULL);

INSERT INTO generation
SELECT 0, CASE WHEN EXISTS (SELECT 1 FROM sink_offsets) THEN 1 ELSE 0 END;

-- The records of the polls topic before polls_end that were taken back. A null poll means all.
CREATE TABLE retracted_polls (account TEXT NOT NULL, poll TEXT, polls_end INT64 NOT NULL);

-- The DATABASE.SCHEMA in which a dbt node is built.
ALTER TABLE label_sets ADD COLUMN schema_name TEXT;

-- One sentence to a line.
ALTER TABLE incidents ADD COLUMN active_actions TEXT;

-- AI credits. They divide the service AI_FUNCTIONS, and never add to it.
ALTER TABLE hourly_costs ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE queries ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE query_parts ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE warehouse_hours ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

-- With these columns a period is read from the index alone, several times as fast.
ON_SQLITE DROP INDEX warehouse_hours_by_time;
ON_SQLITE CREATE INDEX warehouse_hours_by_time ON warehouse_hours (hour_ms, account, warehouse,
  metered_nanocredits, metered_cloud_nanocredits, observed_nanocredits, nanocredits, first_query_ms,
  nanocredits_per_hour, estimated_nanocredits, acceleration_nanocredits, ai_nanocredits);

ALTER TABLE incidents ADD COLUMN excess_ai_nanocredits INT64 NOT NULL DEFAULT 0;

-- Where credits are spent. The warehouse is empty for a serverless service.
ALTER TABLE label_sets ADD COLUMN service TEXT NOT NULL DEFAULT 'WAREHOUSE_METERING';

ALTER TABLE label_sets ADD COLUMN object TEXT;

ALTER TABLE label_sets ADD COLUMN database_name TEXT;

-- A service's rows for an hour add up to that hour. What is not named has no object.
ALTER TABLE service_hours ADD COLUMN object TEXT;

ALTER TABLE service_hours ADD COLUMN database_name TEXT;

ALTER TABLE service_hours ADD COLUMN schema_name TEXT;

ALTER TABLE service_hours ADD COLUMN label_set INT64;
CREATE INDEX service_hours_by_time ON service_hours (hour_ms);

-- Ids are small numbers from here on, and hashes find them. Those that exist keep theirs.
ALTER TABLE label_sets ADD COLUMN hash INT64;
UPDATE label_sets SET hash = id;
CREATE UNIQUE INDEX label_sets_by_hash ON label_sets (hash);
ALTER TABLE dag_runs ADD COLUMN hash INT64;
UPDATE dag_runs SET hash = dag_run_id;
CREATE UNIQUE INDEX dag_runs_by_hash ON dag_runs (hash);
UPDATE hourly_costs SET labels_hash = labels_hash >> 32;

-- What the keys of an account's and warehouse's queries begin with.
CREATE TABLE query_places (id INT64 PRIMARY KEY, key_prefix TEXT NOT NULL UNIQUE);

-- The columns in which many queries agree.
CREATE TABLE query_traits (
  id INT64 PRIMARY KEY,
  hash INT64 UNIQUE,
  queries INT64 NOT NULL,
  hours INTEGER NOT NULL,
  first_hour_after_ms INT64 NOT NULL, -- From the hour in which it started.
  status TEXT NOT NULL,
  warehouse_size TEXT,
  nanocredits_per_hour INT64 NOT NULL,
  cluster_number INTEGER NOT NULL,
  query_type TEXT,
  error_code TEXT,
  code_hash TEXT,
  full_refresh INTEGER,
  refresh_action TEXT,
  target_lag_seconds INT64,
  unkeyed_id TEXT -- Only if the query's key is too long to hold its id.
);

-- Reports scan this table, so the columns that they read most come first.
CREATE TABLE query_rows (
  place INT64 NOT NULL,
  query_key PACKED NOT NULL,
  traits INT64 NOT NULL,
  label_set INT64 NOT NULL,
  started_at_ms INT64 NOT NULL,
  elapsed_ms INT64 NOT NULL,
  execution_ms INT64 NOT NULL,
  nanocredits INT64 NOT NULL,
  dag_run_id INT64 NOT NULL,
  queued_ms INT64 NOT NULL,
  bytes_spilled_remote INT64,
  partitions_scanned INT64,
  partitions_total INT64,
  bytes_spilled_local INT64,
  packed_invocation PACKED,
  packed_hash PACKED,
  ai_nanocredits INT64 NOT NULL,
  estimated_nanocredits INT64 NOT NULL,
  cloud_nanocredits INT64 NOT NULL,
  acceleration_nanocredits INT64 NOT NULL,
  bytes_scanned INT64,
  PRIMARY KEY (place, query_key)
) IN_KEY_ORDER;
-- Its readers use no nested loops, so it cannot look in one place after another.
ON_POSTGRES CREATE INDEX query_rows_by_key ON query_rows (query_key);

-- Only for the few queries that touch more than one hour. One that is revised to a single hour
-- leaves its parts behind, since looking for them would slow every query down: read the view.
CREATE TABLE query_hour_parts (
  place INT64 NOT NULL,
  query_key PACKED NOT NULL,
  hour_ms INT64 NOT NULL,
  queries INT64 NOT NULL,
  nanocredits INT64 NOT NULL,
  estimated_nanocredits INT64 NOT NULL,
  cloud_nanocredits INT64 NOT NULL,
  acceleration_nanocredits INT64 NOT NULL,
  ai_nanocredits INT64 NOT NULL,
  PRIMARY KEY (place, query_key, hour_ms)
) IN_KEY_ORDER;

-- The index by time: between which keys the queries lie that start, end or are charged in an hour.
CREATE TABLE query_key_ranges (
  hour_ms INT64 NOT NULL,
  packed INTEGER NOT NULL,
  first_key PACKED NOT NULL,
  last_key PACKED NOT NULL,
  PRIMARY KEY (hour_ms, packed)
) IN_KEY_ORDER;

-- See RunParts for the text.
ALTER TABLE hourly_costs ADD COLUMN runs TEXT;
ALTER TABLE hourly_costs ADD COLUMN single_query_runs INT64 NOT NULL DEFAULT 0;

-- Moves the queries to those tables.
CREATE TEMPORARY TABLE moved AS
SELECT named.*, PACK_UUID(short_id) AS query_key,
  DENSE_RANK() OVER (ORDER BY key_prefix) AS place,
  DENSE_RANK() OVER (ORDER BY
  queries, hours, first_hour_after_ms, status, warehouse_size, nanocredits_per_hour, cluster_number,
  query_type, error_code, code_hash, full_refresh, refresh_action, target_lag_seconds, unkeyed_id) AS traits
FROM (
  SELECT queries.*, model, workload_kind, SUBSTR(query_id, 1, 800) AS short_id,
    CASE WHEN LENGTH(query_id) > 800 THEN query_id END AS unkeyed_id,
    hour_ms - (started_at_ms - started_at_ms % 3600000) AS first_hour_after_ms,
    SUBSTR(REPLACE(REPLACE(account, '%', '%25'), '/', '%2F') || '/'
      || REPLACE(REPLACE(warehouse, '%', '%25'), '/', '%2F') || '/', 1, 800) AS key_prefix
  FROM queries JOIN label_sets ON id = label_set) AS named;

INSERT INTO query_places SELECT DISTINCT place, key_prefix FROM moved;
INSERT INTO query_traits (id,
  queries, hours, first_hour_after_ms, status, warehouse_size, nanocredits_per_hour, cluster_number,
  query_type, error_code, code_hash, full_refresh, refresh_action, target_lag_seconds, unkeyed_id)
SELECT DISTINCT traits,
  queries, hours, first_hour_after_ms, status, warehouse_size, nanocredits_per_hour, cluster_number,
  query_type, error_code, code_hash, full_refresh, refresh_action, target_lag_seconds, unkeyed_id
FROM moved;
INSERT INTO query_rows
SELECT place, query_key, traits, label_set, started_at_ms, ended_at_ms - started_at_ms, execution_ms,
  nanocredits, dag_run_id, queued_ms, bytes_spilled_remote, partitions_scanned, partitions_total,
  bytes_spilled_local, PACK_UUID(invocation), PACK_HASH(query_hash), 0, estimated_nanocredits,
  cloud_nanocredits, acceleration_nanocredits, bytes_scanned
FROM moved ORDER BY 1, 2;
INSERT INTO query_hour_parts
SELECT place, query_key, part.hour_ms, part.queries, part.nanocredits, part.estimated_nanocredits,
  part.cloud_nanocredits, part.acceleration_nanocredits, 0
FROM moved JOIN query_parts AS part USING (id_prefix, key_hash) WHERE hours > 1;
INSERT INTO query_key_ranges
SELECT at_ms - at_ms % 3600000, 0, MIN(query_key), MAX(query_key)
FROM (
  SELECT started_at_ms AS at_ms, query_key FROM moved
  UNION ALL SELECT ended_at_ms, query_key FROM moved
  UNION ALL SELECT hour_ms, query_key FROM moved
  UNION ALL SELECT hour_ms, query_key FROM query_hour_parts) AS times
GROUP BY 1;

-- Each query is a part of a run, whole in its first hour.
CREATE TEMPORARY TABLE moved_runs AS
SELECT hour_ms, label_set, dag_run_id,
  STRING_AGG(CASE WHEN is_single = 0 OR model IS NOT NULL THEN part END, ',') AS runs,
  SUM(CASE WHEN nanocredits > 0 THEN is_single ELSE 0 END) AS single_query_runs
FROM (
  SELECT hour_ms, label_set, dag_run_id, model, nanocredits,
    CASE WHEN dag_run_id = 0 AND invocation IS NULL
      AND workload_kind NOT IN ('DBT_NODE', 'DAG_TASK') THEN 1 ELSE 0 END AS is_single,
    (started_at_ms - hour_ms) || ' ' || (ended_at_ms - started_at_ms) || ' ' || nanocredits || ' 0 '
      || CASE WHEN invocation IS NULL THEN 0 ELSE DENSE_RANK() OVER (ORDER BY invocation) END AS part
  FROM moved) AS parts
GROUP BY 1, 2, 3;
CREATE INDEX moved_runs_by_cost ON moved_runs (hour_ms, label_set, dag_run_id);
UPDATE hourly_costs AS cost SET runs = moved.runs, single_query_runs = moved.single_query_runs
FROM moved_runs AS moved
WHERE moved.hour_ms = cost.hour_ms AND moved.label_set = cost.label_set
  AND moved.dag_run_id = cost.dag_run_id;
DROP TABLE moved_runs;
DROP TABLE moved;

-- Users' own views stay valid. SQLite's find ours by name, and PostgreSQL's need them replaced.
ON_SQLITE DROP VIEW spend_by_query;
ON_SQLITE DROP VIEW query_hours;
ON_SQLITE DROP VIEW long_query_hours;
ON_SQLITE DROP TABLE queries;
ON_POSTGRES ALTER VIEW long_query_hours RENAME TO replaced_long_query_hours;
ON_POSTGRES ALTER TABLE queries RENAME TO replaced_queries;

CREATE VIEW queries AS
SELECT label_set, started_at_ms - started_at_ms % 3600000 + first_hour_after_ms AS hour_ms, hours,
  nanocredits, dag_run_id, started_at_ms, started_at_ms + elapsed_ms AS ended_at_ms,
  UUID_TEXT(packed_invocation) AS invocation,
  COALESCE(unkeyed_id, UUID_TEXT(query_key)) AS query_id, status, execution_ms, queued_ms,
  nanocredits_per_hour, cluster_number, bytes_spilled_remote, warehouse_size, query_type,
  partitions_scanned, partitions_total, bytes_spilled_local, full_refresh, target_lag_seconds,
  queries, estimated_nanocredits, cloud_nanocredits, acceleration_nanocredits,
  HASH_TEXT(packed_hash) AS query_hash, error_code, bytes_scanned, code_hash, refresh_action,
  ai_nanocredits, place, query_key, packed_hash
FROM query_rows CROSS JOIN query_traits WHERE id = traits;

CREATE VIEW long_query_hours AS
SELECT query_id, label_set, dag_run_id, part.hour_ms, part.queries, part.nanocredits,
  part.estimated_nanocredits, part.cloud_nanocredits, part.acceleration_nanocredits, status,
  part.ai_nanocredits, part.place, part.query_key
FROM query_hour_parts AS part CROSS JOIN queries AS whole
WHERE whole.place = part.place AND whole.query_key = part.query_key AND hours > 1;

CREATE OR REPLACE VIEW query_hours AS
SELECT query_id, label_set, dag_run_id, hour_ms, queries, nanocredits, estimated_nanocredits,
  cloud_nanocredits, acceleration_nanocredits, ai_nanocredits
FROM queries WHERE hours = 1
UNION ALL
SELECT query_id, label_set, dag_run_id, hour_ms, queries, nanocredits, estimated_nanocredits,
  cloud_nanocredits, acceleration_nanocredits, ai_nanocredits
FROM long_query_hours;

CREATE OR REPLACE VIEW spend_by_query AS
SELECT query_id, TIME_AT(started_at_ms) AS started_at, TIME_AT(ended_at_ms) AS ended_at,
  account, warehouse, warehouse_size, workload, workload_name, project, model, target, dag,
  dag_run, task, dynamic_table, dashboard, tag, user_name, role_name, extra,
  LOWER(status) AS status, query_type, query_hash, execution_ms, queued_ms, bytes_scanned,
  partitions_scanned, partitions_total, bytes_spilled_local, bytes_spilled_remote,
  CREDITS(nanocredits) AS credits,
  CREDITS(estimated_nanocredits) AS estimated_credits,
  CREDITS(cloud_nanocredits) AS cloud_credits,
  CREDITS(acceleration_nanocredits) AS acceleration_credits
FROM queries JOIN label_sets ON id = label_set LEFT JOIN dag_runs USING (dag_run_id);

ON_POSTGRES DROP VIEW replaced_long_query_hours;
ON_POSTGRES DROP TABLE replaced_queries;
DROP TABLE query_parts;

CREATE TABLE storage_days (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  day_ms INT64 NOT NULL,
  table_bytes INT64 NOT NULL,
  stage_bytes INT64 NOT NULL
);

CREATE TABLE database_days (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  day_ms INT64 NOT NULL,
  database_name TEXT NOT NULL,
  table_bytes INT64 NOT NULL
);

CREATE INDEX database_days_by_time ON database_days (day_ms);

CREATE TABLE transfers (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  started_at_ms INT64 NOT NULL,
  transfer_type TEXT NOT NULL,
  from_region TEXT NOT NULL,
  to_region TEXT NOT NULL,
  sent_bytes INT64 NOT NULL
);

-- The account is the one that the row was read for, and account_name the one that it lists.
CREATE TABLE invoice_rows (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  imported INTEGER NOT NULL,
  day_ms INT64 NOT NULL,
  account_name TEXT NOT NULL,
  service TEXT NOT NULL,
  billing_type TEXT NOT NULL,
  rating_type TEXT NOT NULL,
  adjustment INTEGER NOT NULL,
  quantity TEXT NOT NULL,
  amount TEXT NOT NULL,
  currency TEXT NOT NULL
);

CREATE TABLE contract_balances (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  contract TEXT NOT NULL,
  day_ms INT64 NOT NULL,
  currency TEXT NOT NULL,
  balance_cents INT64 NOT NULL,
  on_demand_cents INT64 NOT NULL
);

-- In this table and the next, only an account's rows with its latest observed_at_ms are in force.
CREATE TABLE contract_items (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  contract TEXT NOT NULL,
  item TEXT NOT NULL,
  first_day_ms INT64 NOT NULL,
  last_day_ms INT64,
  currency TEXT NOT NULL,
  cents INT64 NOT NULL
);

CREATE TABLE object_tags (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  domain TEXT NOT NULL,
  object TEXT NOT NULL,
  tag TEXT NOT NULL,
  value TEXT NOT NULL,
  dropped_at_ms INT64
);

-- Tags and parents have one on each line.
CREATE TABLE dbt_nodes (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  project TEXT NOT NULL,
  node_id TEXT NOT NULL,
  alias TEXT,
  owner TEXT,
  group_name TEXT,
  tags TEXT NOT NULL,
  parents TEXT NOT NULL
);

-- Those of top_query_ids that were last seen running, separated by spaces.
ALTER TABLE incidents ADD COLUMN running_query_ids TEXT;

ALTER TABLE incidents ADD COLUMN pattern TEXT;

ALTER TABLE incidents ADD COLUMN next_action TEXT;

CREATE TABLE closings (
  month_ms INT64 PRIMARY KEY,
  closed_by TEXT NOT NULL,
  closed_at_ms INT64 NOT NULL
);

-- Rows count only once their month is in closings.
CREATE TABLE closed_entries (
  record_key TEXT PRIMARY KEY,
  month_ms INT64 NOT NULL, day_ms INT64 NOT NULL,
  account TEXT NOT NULL, service TEXT NOT NULL, owner TEXT NOT NULL, labels TEXT NOT NULL,
  nanocredits INT64 NOT NULL, bytes INT64 NOT NULL, cost TEXT, currency TEXT,
  estimated INTEGER NOT NULL, closed INTEGER NOT NULL
);

CREATE INDEX closed_entries_by_month ON closed_entries (month_ms);

CREATE INDEX closed_entries_by_day ON closed_entries (day_ms);

-- What the view chargeback shows. No report reads it.
CREATE TABLE chargeback_rows (
  record_key TEXT PRIMARY KEY,
  month_ms INT64 NOT NULL,
  day_ms INT64 NOT NULL,
  account TEXT NOT NULL,
  service TEXT NOT NULL,
  owner TEXT NOT NULL,
  labels_id INT64 NOT NULL,
  nanocredits INT64 NOT NULL,
  bytes INT64 NOT NULL,
  cost TEXT,
  currency TEXT,
  estimated INTEGER NOT NULL,
  closed INTEGER NOT NULL
);
CREATE INDEX chargeback_rows_by_month ON chargeback_rows (month_ms);

CREATE TABLE chargeback_labels (
  id INT64 PRIMARY KEY,
  hash INT64 NOT NULL UNIQUE,
  labels TEXT NOT NULL,
  warehouse TEXT,
  object TEXT,
  database_name TEXT,
  workload TEXT,
  project TEXT,
  model TEXT,
  target TEXT,
  dag TEXT,
  task TEXT,
  tag TEXT,
  user_name TEXT,
  role_name TEXT
);

CREATE VIEW chargeback_entries AS
SELECT record_key, month_ms, day_ms, account, service, owner, labels, nanocredits, bytes, cost,
  currency, estimated, closed, warehouse, object, database_name, workload, project, model, target,
  dag, task, tag, user_name, role_name
FROM chargeback_rows JOIN chargeback_labels ON id = labels_id;

CREATE VIEW chargeback AS
SELECT DAY_AT(month_ms) AS billing_month, DAY_AT(day_ms) AS usage_date, account, service, owner,
  warehouse, object, database_name, workload, project, model, target, dag, task, tag, user_name,
  role_name, labels, CREDITS(nanocredits) AS billed_credits, bytes,
  CAST(cost AS NUMERIC) AS cost, currency,
  CASE WHEN cost IS NULL THEN NULL WHEN estimated = 1 THEN 'estimate' ELSE 'invoice' END AS basis,
  CASE WHEN closed = 1 THEN 'closed' ELSE 'open' END AS month_state
FROM chargeback_entries;

-- Under its warehouse's record_key. The seconds are null for never.
CREATE TABLE auto_suspend_history (
  record_key TEXT NOT NULL,
  since_ms INT64 NOT NULL,
  seconds INT64,
  PRIMARY KEY (record_key, since_ms)
);

-- What became of each routine suspend. A command's fields are as they were when it was issued.
CREATE TABLE suspensions (
  step INT64 PRIMARY KEY,
  account TEXT NOT NULL,
  warehouse TEXT NOT NULL,
  issued_at_ms INT64 NOT NULL,
  resumed_at_ms INT64 NOT NULL,
  auto_suspend_seconds INT64,
  nanocredits_per_hour INT64 NOT NULL,
  at_ms INT64 NOT NULL,
  outcome TEXT NOT NULL,
  reason TEXT NOT NULL,
  clusters INTEGER NOT NULL
);

CREATE TABLE insight_days (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  day_ms INT64 NOT NULL,
  query_hash TEXT NOT NULL,
  insight TEXT NOT NULL,
  queries INT64 NOT NULL
);

-- A table that is replaced has a row for each of its ids.
CREATE TABLE table_days (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  day_ms INT64 NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT,
  reads INT64 NOT NULL,
  writes INT64 NOT NULL,
  write_query_id TEXT
);

CREATE INDEX table_days_by_account ON table_days (account, day_ms);

-- Only an account's rows with its latest observed_at_ms are in force.
CREATE TABLE table_sizes (
  record_key TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  observed_at_ms INT64 NOT NULL,
  table_name TEXT NOT NULL,
  table_id TEXT,
  created_at_ms INT64 NOT NULL,
  table_bytes INT64 NOT NULL
);

-- The finding's subject or the incident's culprit. Rows that 0.1.0 stored have none.
ALTER TABLE alerts ADD COLUMN subject TEXT;

-- 1 if asked_by comes from a sign-in.
ALTER TABLE actions ADD COLUMN verified INTEGER NOT NULL DEFAULT 0;

ALTER TABLE actions ADD COLUMN arming TEXT;

-- The tables have every record that was written before this time. It is 0 until a sink has run.
CREATE TABLE sink_caught_up (at_ms INT64 NOT NULL);

INSERT INTO sink_caught_up VALUES (0);

CREATE TABLE disk_readings (
  folder TEXT NOT NULL,
  day_ms INT64 NOT NULL,
  at_ms INT64 NOT NULL,
  free_bytes INT64 NOT NULL,
  PRIMARY KEY (folder, day_ms)
);

-- The accounts whose queries from before a time have expired.
CREATE TABLE expired_detail (account TEXT PRIMARY KEY, horizon_ms INT64 NOT NULL);
